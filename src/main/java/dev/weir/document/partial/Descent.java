package dev.weir.document.partial;

import java.util.Set;
import org.jsoup.nodes.Element;

/**
 * Describes a selector that only runs downward from the root, such as {@code //div/a}. Whether it
 * matches an element depends only on that element, on what comes before it, and on the content of
 * {@code tested} ones.
 *
 * @param names the elements that it can end at; {@link #ANY} stands for all
 * @param tested the elements whose content it looks into
 * @param readsRootAttributes whether it may look at the attributes of {@code html} or {@code body}
 * @param streams whether it needs no earlier siblings, and no content but the match's own
 */
public record Descent(
    Set<String> names, Set<String> tested, boolean readsRootAttributes, boolean streams) {
  public static final String ANY = "*";

  public boolean mayEndAt(Element element) {
    return names.contains(element.tagName()) || names.contains(ANY);
  }

  public boolean looksInto(Element element) {
    return tested.contains(element.tagName()) || tested.contains(ANY);
  }
}
