package dev.weir.document.html;

import java.util.ArrayList;
import java.util.List;
import org.jsoup.nodes.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * The formatting elements, such as {@code b}, that are in force. One that another tag has closed is
 * opened again for the content that follows. A cell, an object and a template each start afresh.
 */
final class Formatting {
  /** jsoup forgets some beyond these numbers, in force at once and in all. */
  private static final int MOST = 10;

  private static final int MOST_IN_ALL = 500;

  private final OpenElements tree;

  /** Null marks a fresh start. */
  private final List<@Nullable OpenElement> list = new ArrayList<>();

  Formatting(OpenElements tree) {
    this.tree = tree;
  }

  void startAfresh() {
    add(null);
  }

  /** Goes back to what was in force before the last fresh start. */
  void resume() {
    list.subList(Math.max(0, first() - 1), list.size()).clear();
  }

  void open(MarkupName name, @Nullable RawAttributes attributes) {
    reopen();
    OpenElement added = tree.open(name, attributes);
    IrregularPage.unless(
        list.size() - first() < MOST && !hasThreeLike(added), "piled up formatting");
    add(added);
  }

  /** Attributes are decoded only if there are enough others to compare them with. */
  private boolean hasThreeLike(OpenElement added) {
    int first = first();
    return list.size() - first >= 3
        && list.subList(first, list.size()).stream()
                .filter(
                    other ->
                        other != null
                            && other.name.is(added.name.text)
                            && attributesOf(other).equals(attributesOf(added)))
                .count()
            >= 3;
  }

  private static Attributes attributesOf(OpenElement open) {
    return open.attributes == null ? new Attributes() : open.attributes.all();
  }

  /** Comes before most content. */
  void reopen() {
    int from = list.size();
    while (from > 0 && isClosed(list.get(from - 1))) {
      from--;
    }
    for (int i = from; i < list.size(); i++) {
      OpenElement closed = list.get(i);
      if (closed != null) {
        list.set(i, tree.reopen(closed));
      }
    }
  }

  /** Ends the latest formatting of a name. False if none is in force. */
  @SuppressWarnings("ReferenceEquality") // Each place on the stack is one object.
  boolean close(MarkupName name) {
    for (int i = list.size() - 1; i >= 0; i--) {
      OpenElement open = list.get(i);
      if (open == null) {
        break;
      } else if (open.name.is(name.text)) {
        if (open.closed || tree.innermost(at -> at == open || at.group.special) == open) {
          tree.close(open);
          list.remove(i);
        } else {
          boolean hidden = tree.innermost(at -> at == open || at.group.boundsScope()) != open;
          IrregularPage.unless(hidden, "formatting that ends within a block");
        }
        return true;
      }
    }
    return false;
  }

  private void add(@Nullable OpenElement open) {
    IrregularPage.unless(list.size() < MOST_IN_ALL, "piled up formatting");
    list.add(open);
  }

  private int first() {
    return list.lastIndexOf(null) + 1;
  }

  private static boolean isClosed(@Nullable OpenElement open) {
    return open != null && open.closed;
  }
}
