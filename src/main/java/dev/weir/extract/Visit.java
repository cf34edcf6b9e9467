package dev.weir.extract;

import dev.weir.extract.limit.Heap;
import dev.weir.extract.xpath.Session;

/** What all the parts of a query share while they run on one page. Belongs to one thread. */
record Visit(Page page, Session session, Links links, Heap heap) {
  Visit(Page page, Heap heap) {
    this(page, new Session(page.finalUrl().shown()), new Links(page.finalUrl()), heap);
  }
}
