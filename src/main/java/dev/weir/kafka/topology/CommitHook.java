package dev.weir.kafka.topology;

import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;

/**
 * Lets a stage write what it holds in memory just before its task commits. Streams offers that
 * moment only to the caches of its stores, so this poses as a store with a cache. It holds nothing.
 */
final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
  private final String name;
  private Runnable action = () -> {};
  private boolean open;

  private CommitHook(String name) {
    this.name = name;
  }

  /** Makes the hook of each of a stage's tasks. */
  static StoreBuilder<CommitHook> builder(String stage) {
    return new AbstractStoreBuilder<Void, Void, CommitHook>(
        nameFor(stage), null, null, Time.SYSTEM) {
      @Override
      public CommitHook build() {
        return new CommitHook(name());
      }
    }.withLoggingDisabled();
  }

  static CommitHook of(ProcessingContext task, String stage) {
    return task.getStateStore(nameFor(stage));
  }

  private static String nameFor(String stage) {
    return stage + "-commit";
  }

  void runs(Runnable beforeCommit) {
    action = beforeCommit;
  }

  @Override
  public void flushCache() {
    action.run();
  }

  @Override
  public void clearCache() {}

  @Override
  public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean oldValues) {
    return false;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    context.register(root, (key, value) -> {});
    open = true;
  }

  @Override
  public void close() {
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }
}
