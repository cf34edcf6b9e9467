package dev.weir.document;

import dev.weir.limit.HeapShare;
import java.nio.charset.Charset;
import org.jsoup.nodes.Document;

/**
 * Gives the tree of an HTML page. It may leave out what the query does not need, but the query's
 * answer must be the same as on jsoup's whole tree. The direct parser and the early stop lie behind
 * this.
 */
public interface HtmlParser {
  Document parse(
      byte[] bytes, Charset charset, boolean xhtml, PageBody.Needs needs, HeapShare heap);
}
