package dev.weir.document;

import dev.weir.limit.HeapShare;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tree of an HTML page. It may leave out what the query does not need, but the query's
 * answer must be the same as on jsoup's whole tree. The direct parser and the early stop lie behind
 * this.
 */
public interface HtmlParser {
  Document parse(byte[] bytes, @Nullable String contentType, PageBody.Needs needs, HeapShare heap);
}
