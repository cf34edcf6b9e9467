package dev.weir.learn.likeness;

import dev.weir.document.tree.Nodes;
import dev.weir.learn.page.Sample;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeTraversor;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** The surroundings of each element and text of one page, which are gathered in a single walk. */
public final class Survey {
  static final Set<String> STRUCK_OUT = Set.of("del", "s", "strike");

  private static final Set<String> MARGINS = Set.of("aside", "nav", "footer");
  private static final Set<String> SITE_NAMES = Set.of("branding", "logo", "masthead");
  private static final Set<String> LABELS = Set.of("th", "dt", "label");
  private static final List<String> NAMING =
      List.of("class", "id", "itemprop", "property", "name", "rel", "data-testid", "data-source");
  private static final int LONGEST_LABEL = 40;
  private static final int CONTEXT_LEVELS = 3;

  /** The share of their names that two pages of one template have in common, at the least. */
  private static final double SAME_TEMPLATE = 0.75;

  /** What the walk has found out about one node. A text shares most of it with its element. */
  private static final class Entry {
    Set<String> names = Set.of();
    int ownSignature;
    int signature;
    int tagPath;
    int fullPath;
    int position;
    Profile.Region region = Profile.Region.MAIN;
    Profile.Label label = Profile.Label.NONE;
    Set<String> after = Set.of();

    /** For a {@code th}, the words of its last text. */
    Set<String> header = Set.of();
  }

  private final Entry outside = new Entry();
  private final IdentityHashMap<Node, Entry> entries = new IdentityHashMap<>();
  private final Map<Integer, List<Element>> byTagPath = new HashMap<>();

  /** The number of elements with each signature. */
  private final Map<Integer, Integer> peers = new HashMap<>();

  private final Map<String, Set<String>> wordsByName = new HashMap<>();
  private final Set<String> templateNames = new HashSet<>();
  private final Set<Set<String>> markedLabels = new HashSet<>();

  /** An element around the page's heading is no margin, even if its class is "with-related". */
  private final Set<Element> aroundHeading = new HashSet<>();

  private Survey(Sample page) {
    if (!page.format().givesJson()) {
      Optional.ofNullable(page.tree().selectFirst("h1"))
          .ifPresent(heading -> aroundHeading.addAll(heading.parents()));
      NodeTraversor.traverse(new Walk(), page.tree());
    }
  }

  public static Survey of(Sample page) {
    return page.once(Survey.class, Survey::new);
  }

  /** Whether the two pages use much the same classes and ids, so that no redesign lies between. */
  public boolean sharesTemplate(Survey other) {
    return (Words.share(templateNames, other.templateNames)
                + Words.share(other.templateNames, templateNames))
            / 2
        >= SAME_TEMPLATE;
  }

  /** Equal for the elements that one line of a template has made. */
  public int signature(Element element) {
    return entry(element).signature;
  }

  /** Equal for the elements whose ancestors have the same tags, as they have themselves. */
  public int tagPath(Element element) {
    return entry(element).tagPath;
  }

  public List<Element> withTagPathOf(Element element) {
    return byTagPath.getOrDefault(tagPath(element), List.of());
  }

  /** Whether this page has a place like one of another page, with the same label if it has one. */
  public boolean hasCounterpart(Profile place) {
    Profile.Setting setting = place.setting();
    return setting != null
        && peers.containsKey(setting.signature())
        && (!place.label().marked() || hasLabel(place.label()));
  }

  /** Whether the page marks these words as a label anywhere. */
  public boolean hasLabel(Profile.Label label) {
    return markedLabels.contains(label.words());
  }

  /** The profile of an element or a text, or of this attribute of an element. */
  public Profile profile(Node node, String attribute) {
    Element element = node instanceof Element own ? own : node.parentElement();
    Entry entry = entry(node);
    Set<String> names = new HashSet<>(entry(element).names);
    if (attribute.startsWith("data-")) {
      names.addAll(Words.of(attribute.substring("data-".length())));
    }
    Set<String> context = new HashSet<>();
    Element above = element == null ? null : element.parent();
    for (int level = 0; level < CONTEXT_LEVELS && above != null; level++, above = above.parent()) {
      context.addAll(entry(above).names);
    }
    Entry placed = entry(element);
    int signature = placed.signature;
    return new Profile(
        element == null ? "" : element.normalName(),
        attribute,
        names,
        context,
        entry.label,
        new Profile.Setting(
            signature,
            peers.getOrDefault(signature, 1),
            placed.tagPath,
            byTagPath.getOrDefault(placed.tagPath, List.of()).size() == 1,
            placed.fullPath,
            placed.position,
            entry.after,
            placed.region));
  }

  private Entry entry(@Nullable Node node) {
    return entries.getOrDefault(node, outside);
  }

  private final class Walk implements NodeVisitor {
    private Profile.Label lastText = Profile.Label.NONE;

    /** The nodes that have ended since the last text, and so wait for the next. */
    private final List<Entry> ended = new ArrayList<>();

    @Override
    public void head(Node node, int depth) {
      Deadline.current().tick();
      if (node instanceof Element element) {
        entries.put(element, describe(element));
      } else if (node instanceof TextNode text && !text.isBlank()) {
        read(text);
      }
    }

    @Override
    public void tail(Node node, int depth) {
      Optional.ofNullable(entries.get(node)).ifPresent(ended::add);
      if (node.nameIs("th") && lastText.marked()) {
        entry(node).header = lastText.words();
      }
    }

    private void read(TextNode node) {
      Entry entry = new Entry();
      entry.label = lastText;
      entries.put(node, entry);
      String text = node.text().strip();
      if (text.codePoints().noneMatch(Character::isLetterOrDigit)) {
        return; // A colon or a bullet between a label and its value does not part them.
      }
      Set<String> words = text.length() > LONGEST_LABEL ? Set.of() : Words.of(text);
      ended.forEach(before -> before.after = words);
      ended.clear();
      lastText = new Profile.Label(words, !words.isEmpty() && isMarked(node, text));
      if (lastText.marked()) {
        markedLabels.add(words);
      } else if (isInControl(node.parentElement())) {
        lastText = Profile.Label.NONE;
      }
    }

    private boolean isMarked(TextNode node, String text) {
      Element parent = node.parentElement();
      return text.endsWith(":")
          || text.endsWith("：")
          || isLabel(parent)
          || (parent != null && isLabel(parent.parent()));
    }

    private boolean isLabel(@Nullable Element element) {
      return element != null
          && (LABELS.contains(element.normalName())
              || (entry(element).names.contains("label") && !isInControl(element)));
    }

    /** The words of a link or a button name that itself, and not what comes after it. */
    private boolean isInControl(@Nullable Element element) {
      return Stream.iterate(element, Objects::nonNull, Element::parent)
          .limit(CONTEXT_LEVELS)
          .anyMatch(one -> one.nameIs("a") || one.nameIs("button"));
    }

    private Entry describe(Element element) {
      Entry parent = entry(element.parent());
      Entry entry = new Entry();
      String tag = element.normalName();
      entry.ownSignature = tag.hashCode();
      if (!tag.equals("body") && !tag.equals("html")) {
        addNames(element, entry);
      }
      entry.signature = 31 * entry.ownSignature + parent.ownSignature;
      entry.tagPath = 31 * parent.tagPath + tag.hashCode();
      Element previous = element.previousElementSibling();
      entry.position = previous == null ? 0 : entry(previous).position + 1;
      entry.fullPath = Objects.hash(parent.fullPath, tag, entry.position);
      entry.region = Collections.max(List.of(parent.region, region(element, entry.names)));
      noteColumn(element, entry.position);
      entry.label = tag.equals("meta") ? Profile.Label.NONE : lastText;
      peers.merge(entry.signature, 1, Integer::sum);
      byTagPath.computeIfAbsent(entry.tagPath, absent -> new ArrayList<>()).add(element);
      return entry;
    }

    /** The label of a table's cell is the header of its column, and not the cell before it. */
    private void noteColumn(Element cell, int column) {
      Element row = cell.parent();
      Element section = row == null ? null : row.parent();
      Element first = cell.nameIs("td") && section != null ? firstRow(section) : null;
      if (first != null
          && !first.equals(row)
          && column < first.childrenSize()
          && first.childrenSize() > 1
          && first.child(column).nameIs("th")
          && first.child(first.childrenSize() - 1).nameIs("th")) {
        Set<String> words = entry(first.child(column)).header;
        lastText = new Profile.Label(words, !words.isEmpty());
      }
    }

    private @Nullable Element firstRow(Element section) {
      Element head = section.previousElementSibling();
      return (head != null && head.nameIs("thead") ? head : section).firstElementChild();
    }

    private void addNames(Element element, Entry entry) {
      Set<String> words = new HashSet<>();
      if (!Nodes.isHtml(element) || element.normalName().contains("-")) {
        words.addAll(Words.of(element.tagName()));
      }
      for (String attribute : NAMING) {
        StringTokenizer names =
            new StringTokenizer(Words.start(element.attr(attribute)), " \n\t:.");
        while (names.hasMoreTokens()) {
          String name = names.nextToken();
          Set<String> own = wordsByName.computeIfAbsent(name, Words::ofName);
          words.addAll(own);
          // A made-up id differs from record to record, but a made-up class is part of the
          // template.
          if (!own.isEmpty() || !attribute.equals("id")) {
            entry.ownSignature += name.hashCode();
            templateNames.add(name);
          }
        }
      }
      entry.names = words.isEmpty() ? Set.of() : words;
    }

    private Profile.Region region(Element element, Set<String> names) {
      if (STRUCK_OUT.contains(element.normalName())
          || element.attr("style").contains("line-through")
          || element.attr("class").contains("line-through")
          || (names.contains(Words.FORMER) && names.contains("price"))) {
        return Profile.Region.STRUCK_OUT;
      } else if (aroundHeading.contains(element)) {
        return Profile.Region.MAIN;
      } else if (names.contains(Words.RELATED)) {
        return Profile.Region.RELATED;
      }
      return MARGINS.contains(element.normalName()) || !Collections.disjoint(names, SITE_NAMES)
          ? Profile.Region.MARGIN
          : Profile.Region.MAIN;
    }
  }
}
