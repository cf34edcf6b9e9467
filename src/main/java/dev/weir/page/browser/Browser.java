package dev.weir.page.browser;

import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.page.browser.devtools.BrowserSettings;
import dev.weir.page.browser.devtools.DevTools;
import dev.weir.page.browser.devtools.LaunchCommand;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.Tab;
import dev.weir.page.browser.traffic.Visit;
import dev.weir.url.Url;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An instance's browser. It starts with the first page, starts again if it has died, and stops when
 * it has been idle for a while. Thread-safe.
 */
public final class Browser implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Browser.class);
  private static final Duration START = Duration.ofSeconds(60);
  private static final Duration IDLE = Duration.ofMinutes(5);

  /** A browser that cannot even close a page this long after its timeout is hung. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Supplier<ProcessBuilder> command;
  private final int mostTabs;
  private final long maxBody;
  private final ScheduledExecutorService timer;
  private final Runnable onRestart;
  private final AtomicInteger open = new AtomicInteger();

  /** Wiped tabs, the oldest first. */
  private final Deque<Tab> spare = new ArrayDeque<>();

  /** The origins of the latest pages. The lock of {@link #spare} guards it. */
  private final Deque<String> recent = new ArrayDeque<>();

  private volatile @Nullable DevTools running;
  private volatile boolean closed;
  private @Nullable Future<?> idleStop;

  /**
   * Starts nothing yet.
   *
   * @param images whether it loads images, which Chromium decides for all its pages
   * @param maxBody the size of a page's DOM
   * @param onRestart runs when a browser that has died is replaced
   */
  public Browser(
      BrowserSettings settings,
      boolean images,
      long maxBody,
      ScheduledExecutorService timer,
      Runnable onRestart) {
    this(() -> LaunchCommand.of(settings, images), settings.pages(), maxBody, timer, onRestart);
  }

  Browser(
      Supplier<ProcessBuilder> command,
      int mostTabs,
      long maxBody,
      ScheduledExecutorService timer,
      Runnable onRestart) {
    this.command = command;
    this.mostTabs = mostTabs;
    this.maxBody = maxBody;
    this.timer = timer;
    this.onRestart = onRestart;
  }

  /**
   * Shows the page in a tab that holds nothing of any other page, and blocks until it is ready.
   *
   * @throws RenderException if it is not ready within its timeout, among other causes
   * @throws CancellationException if the page is cancelled or the browser closed
   */
  public Rendering render(Visit visit) {
    open.incrementAndGet();
    try {
      DevTools browser = started();
      Future<?> watchdog =
          timer.schedule(
              browser::kill, visit.timeout().plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
      try {
        return show(tabFor(visit.url(), browser), visit);
      } finally {
        watchdog.cancel(false);
      }
    } catch (RenderException e) {
      throw closed ? new CancellationException() : e;
    } finally {
      if (open.decrementAndGet() == 0) {
        stopIfIdleLater();
      }
    }
  }

  private Rendering show(Tab tab, Visit visit) {
    boolean wiped = false;
    try {
      Rendering rendering = PageRun.of(new LivePage(tab, visit, maxBody));
      wiped = isFrequent(visit.url()) && tab.wipe();
      return rendering;
    } finally {
      if (wiped) {
        synchronized (spare) {
          spare.add(tab);
        }
      } else {
        tab.close();
      }
    }
  }

  /**
   * A spare tab of the page's origin, or else a new one, for which the oldest may have to make
   * room.
   */
  private Tab tabFor(Url page, DevTools browser) {
    Tab surplus;
    synchronized (spare) {
      recent.add(page.origin());
      if (recent.size() > 2 * mostTabs) {
        recent.remove();
      }
      spare.removeIf(tab -> tab.browser.hasEnded());
      for (Tab tab : spare) {
        if (tab.origin.origin().equals(page.origin()) && tab.isSound()) {
          spare.remove(tab);
          return tab;
        }
      }
      surplus = spare.size() + open.get() > mostTabs ? spare.poll() : null;
    }
    if (surplus != null) {
      surplus.close();
    }
    return new Tab(browser, page);
  }

  /** Wiping a tab pays only if its origin will come again before the tab has to make room. */
  private boolean isFrequent(Url page) {
    synchronized (spare) {
      return Collections.frequency(recent, page.origin()) > 1;
    }
  }

  /** The pages that it shows now. */
  public int pagesOpen() {
    return open.get();
  }

  private synchronized DevTools started() {
    DevTools browser = running;
    if (browser != null && !browser.hasEnded()) {
      return browser;
    } else if (browser != null && !closed) {
      LOG.warn("The browser has ended, and is started again");
      onRestart.run();
    }
    try {
      // JSON spells a character in up to six bytes, but a page of nothing else is no real one.
      browser = new DevTools(command.get(), 3 * maxBody + (1 << 20));
    } catch (IOException e) {
      throw RenderException.temporary("the browser cannot be started: " + e.getMessage());
    }
    running = browser;
    try {
      if (closed) {
        throw new CancellationException();
      }
      browser
          .send(null, "Browser.getVersion", Json.object())
          .get(START.toSeconds(), TimeUnit.SECONDS);
      return browser;
    } catch (InterruptedException | CancellationException e) {
      browser.kill();
      throw new CancellationException();
    } catch (ExecutionException | TimeoutException e) {
      browser.kill();
      running = null;
      throw notStarted(browser.startupError());
    }
  }

  private static RenderException notStarted(String startupError) {
    return startupError.toLowerCase(Locale.ROOT).matches(".*(sandbox|namespace).*")
        ? RenderException.permanent(
            "the browser cannot set up its sandbox, which needs user namespaces; allow those, or add %s if all pages are trusted. It says: %s"
                .formatted(Flag.NO_BROWSER_SANDBOX, UserObject.shorten(startupError)))
        : new RenderException(
            RenderException.Remedy.NEW_BROWSER,
            "the browser did not start; check that it runs, or name another with %s%s"
                .formatted(
                    Flag.BROWSER,
                    startupError.isEmpty()
                        ? ""
                        : ". It says: " + UserObject.shorten(startupError)));
  }

  private synchronized void stopIfIdleLater() {
    if (idleStop != null) {
      idleStop.cancel(false);
    }
    idleStop = timer.schedule(this::stopIfIdle, IDLE.toSeconds(), TimeUnit.SECONDS);
  }

  /** The first test keeps the timer from waiting for a start. */
  private void stopIfIdle() {
    if (open.get() == 0) {
      synchronized (this) {
        DevTools browser = running;
        if (open.get() == 0 && browser != null) {
          running = null;
          browser.kill();
        }
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    DevTools browser = running;
    if (browser != null) {
      browser.close();
    }
  }
}
