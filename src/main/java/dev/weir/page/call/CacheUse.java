package dev.weir.page.call;

/**
 * The part that the cache plays in one attempt at a page, with all that it loads in the browser.
 */
public final class CacheUse {
  private final boolean bypassed;
  private volatile boolean replayed;
  private volatile boolean accepted;

  /** With {@code bypassed}, the attempt uses no stored response, but may store new ones. */
  public CacheUse(boolean bypassed) {
    this.bypassed = bypassed;
  }

  public boolean isBypassed() {
    return bypassed;
  }

  public void noteReplay() {
    replayed = true;
  }

  /** Whether some of the page's content has come from the cache. */
  public boolean hasReplayed() {
    return replayed;
  }

  public void noteAccepted() {
    accepted = true;
  }

  /** Whether the response has turned out to be the page, and no refusal. */
  public boolean wasAccepted() {
    return accepted;
  }
}
