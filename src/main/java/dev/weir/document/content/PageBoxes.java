package dev.weir.document.content;

import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeFilter.FilterResult;
import org.jsoup.select.NodeTraversor;
import org.jspecify.annotations.Nullable;

/**
 * The elements that a person sees of a page, as a flat list of boxes in document order. A loop from
 * the end of the list meets children before their parents, so no step needs recursion.
 */
final class PageBoxes {
  /** A line of this many letters counts fully as prose, and a shorter one in proportion. */
  static final int SENTENCE = 80;

  /** A Chinese, Japanese or Korean character says about as much as this many Latin letters. */
  private static final int IDEOGRAPH_WEIGHT = 3;

  private static final char FIRST_IDEOGRAPH = '\u2e80';
  private static final char LAST_IDEOGRAPH = '\ud7af';

  /** The least that a table cell counts as prose, since cells are short by nature. */
  private static final double CELL_WORTH = 0.5;

  /** A button with more text than this asks a question, or names a section. */
  private static final int LONGEST_COMMAND = 20;

  private static final Pattern FOLDING = Pattern.compile("(?i)accordion|collapsible|faq");

  private final List<Box> boxes = new ArrayList<>();
  private final Deadline deadline = Deadline.current();

  PageBoxes(Element root) {
    NodeTraversor.filter(new Walk(), root);
    total();
  }

  Box top() {
    return boxes.get(0);
  }

  /** The box at this place. It ticks the deadline for every loop over the boxes. */
  Box at(int index) {
    deadline.tick();
    return boxes.get(index);
  }

  int size() {
    return boxes.size();
  }

  /** Steps over dropped boxes from this place on, and gives the next place or the limit. */
  int kept(int from, int limit) {
    int index = from;
    while (index < limit && at(index).dropped) {
      index = at(index).end;
    }
    return index;
  }

  /** Takes back all that was dropped. */
  void restore() {
    for (int i = 0; i < size(); i++) {
      at(i).dropped = false;
    }
    total();
  }

  /** Works out every box's totals anew, without what was dropped. */
  void total() {
    for (int i = 0; i < size(); i++) {
      reset(at(i));
    }
    for (int i = size() - 1; i > 0; i--) {
      Box box = at(i);
      if (box.parent != null && !box.dropped) {
        add(box, box.parent);
      }
    }
  }

  private static void reset(Box box) {
    box.text = box.ownText;
    box.linkText = box.inLink ? box.ownText : 0;
    box.codeText = box.inCode ? box.ownText : 0;
    box.prose = lineProse(box);
    box.links = box.inLink && box.tag.equals("a") ? 1 : 0;
    box.headings = box.isHeading() ? 1 : 0;
    box.images = box.tag.equals("img") ? 1 : 0;
    box.hasHeadline = box.tag.equals("h1");
    box.hasLandmark = box.role == Role.MAIN;
    box.hasListing = box.tag.equals("pre");
    box.hasDataTable = box.tag.equals("th");
    box.quoteText = 0;
  }

  private static void add(Box box, Box parent) {
    parent.text += box.text;
    parent.linkText += box.linkText;
    parent.codeText += box.codeText;
    parent.quoteText += box.tag.equals("blockquote") ? box.text : box.quoteText;
    parent.prose += box.prose;
    parent.links += box.links;
    parent.headings += box.headings;
    parent.images += box.images;
    parent.hasHeadline |= box.hasHeadline;
    parent.hasLandmark |= box.hasLandmark;
    parent.hasListing |= box.hasListing;
    parent.hasDataTable |= box.hasDataTable;
  }

  /** The prose on a block's own lines. */
  static double lineProse(Box box) {
    if (box.lineText == 0 || box.inCode) {
      return box.lineText;
    }
    double plain = box.lineText - box.lineLinkText;
    double worth = Math.max(box.tag.equals("td") ? CELL_WORTH : 0, Math.min(1, plain / SENTENCE));
    return plain * worth * plain / box.lineText;
  }

  private static int weigh(String text) {
    int weight = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > ' ' && c != '\u00a0' && c != '\u3000' && c != '\u200b') {
        weight += c >= FIRST_IDEOGRAPH && c <= LAST_IDEOGRAPH ? IDEOGRAPH_WEIGHT : 1;
      }
    }
    return weight;
  }

  private static void append(String text, int weight, Box block) {
    if (block.line != null) {
      block.line.append(weight == 0 ? " " : text);
    } else if (weight > 0) {
      block.line = new StringBuilder(text);
    }
  }

  private final class Walk implements NodeFilter {
    private @Nullable Box open;

    @Override
    public FilterResult head(Node node, int depth) {
      deadline.tick();
      Box parent = open;
      if (node instanceof Element element) {
        if (parent != null && isControl(element, parent)) {
          return FilterResult.SKIP_ENTIRELY;
        }
        Box box = new Box(element, parent, boxes.size());
        box.inCode = TagSets.CODE.contains(box.tag);
        if (parent != null) {
          describe(box, parent);
        }
        if (parent != null && box.tag.equals("br")) {
          append(" ", 0, parent.block);
        }
        boxes.add(box);
        open = box;
      } else if (node instanceof TextNode text && parent != null) {
        int weight = weigh(text.getWholeText());
        parent.ownText += weight;
        append(text.getWholeText(), weight, parent.block);
        parent.block.lineText += weight;
        parent.block.lineLinkText += parent.inLink ? weight : 0;
      }
      return FilterResult.CONTINUE;
    }

    @Override
    public FilterResult tail(Node node, int depth) {
      if (node instanceof Element && open != null) {
        open.end = boxes.size();
        open = open.parent;
      }
      return FilterResult.CONTINUE;
    }

    /** Controls are no part of a text, unless they are its words or a table's values. */
    private boolean isControl(Element element, Box parent) {
      String tag = element.normalName();
      if (tag.equals("button")) {
        // The button of a folding section or of a tab holds its heading. Others stand in a
        // sentence.
        return !parent.isHeading()
            && !(parent.ownText > 0
                && element.nextSibling() instanceof TextNode after
                && !after.isBlank())
            && !FOLDING.matcher(element.className()).find()
            && !element.attr("role").equals("tab")
            && !(element.hasAttr("aria-expanded") && element.text().length() > LONGEST_COMMAND);
      }
      return TagSets.CONTROLS.contains(tag)
          && !parent.tag.equals("td")
          && !(tag.equals("input") && parent.block.tag.equals("li"));
    }

    private void describe(Box box, Box parent) {
      Element element = box.element;
      box.inCode |= parent.inCode;
      box.inLink = parent.inLink || (box.tag.equals("a") && element.hasAttr("href"));
      // A highlighter's classes, such as "comment" and "meta", are about the code.
      if (!box.inCode) {
        box.role = Roles.of(element, deadline);
      }
      if (!TagSets.BLOCKS.contains(box.tag) && !box.isSuspect()) {
        box.block = parent.block;
      }
      int firstClass = ClassWords.hashOfFirst(element.className());
      box.path = (parent.path * 31 + box.tag.hashCode()) * 31 + firstClass;
    }
  }
}
