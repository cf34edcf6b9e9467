package dev.weir.page.cache;

/**
 * A response on its way into the cache. Nothing is stored before {@link #keep}, because only the
 * query can tell a page from a refusal. One thread uses it at a time, and must close it.
 */
public interface PendingEntry extends AutoCloseable {
  /** Copies a body that has arrived whole. Call it before the body is closed. It blocks. */
  void copyBody();

  /** Says what the query has made of the page. Call it before {@link #keep}. */
  default void wasRead(PageReading reading) {}

  /**
   * Stores the response if it may be stored, and else deletes the one that it supersedes. It
   * blocks, and never throws.
   *
   * @param offlineOnly whenever the site can be asked, it should be
   */
  void keep(boolean offlineOnly);

  @Override
  void close();
}
