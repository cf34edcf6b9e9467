package dev.weir.fetch;

/** A request under way. */
public interface Call {
  /**
   * Stops the download and frees its memory, also where its body has been handed over. No outcome
   * follows, unless one is being delivered at this moment. Any thread may call it, at any time.
   */
  void cancel();
}
