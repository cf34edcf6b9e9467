package dev.weir.document.html;

import dev.weir.document.html.OpenElements.Open;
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
  private final List<@Nullable Open> list = new ArrayList<>();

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

  void open(MarkupName name, @Nullable Attributes attributes) {
    reopen();
    Open added = tree.open(name, attributes);
    int alike = 0;
    for (int i = first(); i < list.size(); i++) {
      Open other = list.get(i);
      if (other != null
          && other.name.is(name.text)
          && other.element.attributes().equals(added.element.attributes())) {
        alike++;
      }
    }
    IrregularPage.unless(alike < 3 && list.size() - first() < MOST, "piled up formatting");
    add(added);
  }

  /** Comes before most content. */
  void reopen() {
    int from = list.size();
    while (from > 0 && isClosed(list.get(from - 1))) {
      from--;
    }
    for (int i = from; i < list.size(); i++) {
      Open closed = list.get(i);
      if (closed != null) {
        list.set(i, tree.open(closed.name, closed.element.attributes().clone()));
      }
    }
  }

  /** Ends the latest formatting of a name. False if none is in force. */
  @SuppressWarnings("ReferenceEquality") // Each place on the stack is one object.
  boolean close(MarkupName name) {
    for (int i = list.size() - 1; i >= 0; i--) {
      Open open = list.get(i);
      if (open == null) {
        break;
      } else if (open.name.is(name.text)) {
        if (open.isClosed() || tree.innermost(at -> at == open || at.group.special) == open) {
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

  private void add(@Nullable Open open) {
    IrregularPage.unless(list.size() < MOST_IN_ALL, "piled up formatting");
    list.add(open);
  }

  private int first() {
    return list.lastIndexOf(null) + 1;
  }

  private static boolean isClosed(@Nullable Open open) {
    return open != null && open.isClosed();
  }
}
