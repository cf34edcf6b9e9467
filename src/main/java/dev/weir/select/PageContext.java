package dev.weir.select;

import dev.weir.limit.HeapShare;
import dev.weir.select.xpath.XPathSession;
import dev.weir.value.LinkResolver;
import dev.weir.value.Page;

/** What all the nodes of a query share while they run on one page. Belongs to one thread. */
public record PageContext(Page page, XPathSession session, LinkResolver links, HeapShare heap) {
  public PageContext(Page page, HeapShare heap) {
    this(page, new XPathSession(page.finalUrl().shown()), new LinkResolver(page.finalUrl()), heap);
  }
}
