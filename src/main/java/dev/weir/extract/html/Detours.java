package dev.weir.extract.html;

/**
 * Limits how often one page has jsoup set up a parser for a single name or text. Each allocates up
 * to 10 KB, which counts as tree against the heap's limit, so a page full of them is left to jsoup.
 */
final class Detours {
  private static final int FOR_ANY_PAGE = 256;
  private static final int BYTES_PER_FURTHER = 2048;

  private int left;

  Detours(int pageBytes) {
    this.left = FOR_ANY_PAGE + pageBytes / BYTES_PER_FURTHER;
  }

  void take() {
    Irregular.unless(--left >= 0, "many unusual names or references");
  }
}
