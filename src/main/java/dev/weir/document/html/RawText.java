package dev.weir.document.html;

import org.jsoup.nodes.DataNode;
import org.jspecify.annotations.Nullable;

/**
 * The text of a script or a style, decoded when first read. These are over half of a real page's
 * bytes, and few queries read any.
 */
final class RawText extends DataNode {
  private final MarkupScanner page;
  private final int start;
  private final int end;
  private @Nullable String text;

  RawText(MarkupScanner page, int start, int end) {
    super("");
    this.page = page;
    this.start = start;
    this.end = end;
  }

  @Override
  public String getWholeData() {
    if (text == null) {
      text = page.decode(start, end).replace('\0', '\uFFFD');
    }
    return text;
  }

  @Override
  public String nodeValue() {
    return getWholeData();
  }
}
