package dev.weir.document.html;

/**
 * Limits how often {@link DirectParser} asks jsoup about a single name or text. Each such call
 * allocates up to 10 KB, which counts against the page's memory limit, so a page full of them is
 * left to jsoup.
 */
final class JsoupCallLimit {
  private static final int FOR_ANY_PAGE = 256;
  private static final int BYTES_PER_FURTHER = 2048;

  private int left;

  JsoupCallLimit(int pageBytes) {
    this.left = FOR_ANY_PAGE + pageBytes / BYTES_PER_FURTHER;
  }

  void take() {
    IrregularPage.unless(--left >= 0, "many unusual names or references");
  }
}
