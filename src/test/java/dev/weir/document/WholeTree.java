package dev.weir.document;

import dev.weir.limit.HeapShare;
import java.nio.charset.Charset;
import org.jsoup.nodes.Document;

/** The tree that every shortcut is held to: jsoup's, of the whole page. */
public final class WholeTree implements HtmlParser {
  @Override
  public Document parse(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap) {
    return HtmlReader.byJsoup(bytes, charset, xhtml, needs, heap);
  }
}
