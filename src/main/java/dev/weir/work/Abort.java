package dev.weir.work;

import org.jspecify.annotations.Nullable;

/** Stops one phase of a ticket's work, whether the way to stop it or the wish to comes first. */
final class Abort {
  private @Nullable Runnable action;
  private boolean wanted;

  void with(Runnable how) {
    boolean now;
    synchronized (this) {
      action = how;
      now = wanted;
    }
    if (now) {
      how.run();
    }
  }

  void run() {
    Runnable how;
    synchronized (this) {
      wanted = true;
      how = action;
    }
    if (how != null) {
      how.run();
    }
  }
}
