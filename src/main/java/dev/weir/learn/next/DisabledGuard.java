package dev.weir.learn.next;

import dev.weir.learn.selector.Literals;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Element;

/**
 * A test that keeps a selector off a disabled "Next" link. Some pagers leave such a link its
 * address, which on the last page is past the end. The first page shows how, by its disabled
 * "Previous".
 *
 * @param css follows the link's own step; empty if the pager needs no guard
 * @param xpath the same as a predicate
 */
record DisabledGuard(String css, String xpath) {
  private static final DisabledGuard NONE = new DisabledGuard("", "");

  static DisabledGuard of(Element link, PageAddress address, Surroundings around) {
    List<Element> wrapped = Surroundings.withWrappers(link);
    Element pager = wrapped.get(wrapped.size() - 1).parent();
    Element first = pager == null ? null : Surroundings.firstLinkIn(pager);
    if (first == null || address.targetOf(first) == null || !around.isDisabled(first)) {
      return NONE;
    } else if (first.attr("aria-disabled").equals("true")) {
      return new DisabledGuard(":not([aria-disabled=true])", "[not(@aria-disabled='true')]");
    }
    for (Element part : Surroundings.withWrappers(first)) {
      for (String name : part.classNames()) {
        Set<NameHint> hints = NameHint.in(name);
        if (Literals.isCssName(name)
            && hints.contains(NameHint.DISABLED)
            && !hints.contains(NameHint.BACK)) {
          String test = "has-class(" + Literals.xpath(name) + ")";
          return part.equals(first)
              ? new DisabledGuard(":not(." + name + ")", "[not(" + test + ")]")
              : new DisabledGuard(":not(." + name + " a)", "[not(ancestor::*[" + test + "])]");
        }
      }
    }
    return NONE;
  }
}
