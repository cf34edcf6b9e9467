package dev.weir.page.retry;

/**
 * What a page has used up so far.
 *
 * @param attempts those that have failed, outside outages of its host
 * @param outages how many outages it has failed in
 */
public record Tries(int attempts, int outages) {
  Tries plusAttempt() {
    return new Tries(attempts + 1, outages);
  }
}
