package dev.weir.document.content;

import dev.weir.document.content.Declarations.PageType;
import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Describes each line of a page by the numbers that the {@link LineModel} judges: the line itself,
 * its neighbours, the boxes around it, the lines from the same template, and the page. The model
 * must be trained again after any change to what they mean.
 */
final class LineFeatures {
  /** This many siblings from one template are the items of a list. */
  private static final int LEAST_ITEMS = 3;

  /** A section is the widest box with less than this share of the page's text. */
  private static final double SECTION_SHARE = 0.3;

  /** How many lines on each side make up a line's surroundings. */
  private static final int NEARBY = 5;

  private static final int MOST_FEATURES = 256;

  private static final List<Topic> TOPICS = List.of(Topic.values());
  private static final List<Role> ROLES = List.of(Role.values());
  private static final List<String> TAGS =
      List.of("header nav footer aside form li table blockquote figure".split(" "));

  /** The lines in the order in which their blocks start. */
  final List<Line> lines = new ArrayList<>();

  private final Deadline deadline = Deadline.current();
  private final PageBoxes page;
  private final Declarations declared;
  private final Box core;

  /** The line that is most like the title, or the core if none is. */
  final Box headline;

  private final Place[] places;

  /** By the place of a box, the sum over all the lines of the boxes before it. */
  private final Sum[] before;

  private final Map<Integer, Sum> byPath = new HashMap<>();
  private final Map<String, Integer> copies = new HashMap<>();
  private final Map<String, Integer> topicsByClass = new HashMap<>();
  private final int[] earlierCopies;

  /** By line, the topics of the nearest heading above it that still applies. */
  private final int[] headingTopics;

  private final float[] row = new float[MOST_FEATURES];
  private int filled;

  /** Collects the names of the features, while {@link #names()} runs. */
  private @Nullable List<String> names;

  /** What a box inherits from its ancestors, which are given by their places. */
  private static final class Place {
    /** The nearest ancestor with more text. */
    int group;

    /** The nearest of the box and its ancestors that is one of several items with several lines. */
    int item;

    /** How many items that list has. */
    int siblings;

    int section;

    /** The nearest ancestors that hold the headline and the core. */
    int withHeadline;

    int withCore;

    /** A bit for each of {@link #ROLES} and {@link #TAGS} that the box or an ancestor has. */
    int roles;

    int tags;

    /** The topics in the names of the box and of the ancestors that wrap nothing else. */
    int ownTopics;

    /** The topics in the names of the ancestors, up to the one that holds the headline. */
    int topics;
  }

  /** Totals over some lines. */
  private record Sum(
      int lines, int text, int links, int drafted, int sentences, int prices, float described) {
    static final Sum NONE = new Sum(0, 0, 0, 0, 0, 0, 0);

    static Sum of(Line line) {
      int text = line.box.lineText;
      return new Sum(
          1,
          text,
          line.box.lineLinkText,
          line.drafted ? text : 0,
          line.endsSentence ? text : 0,
          line.hasPrice ? 1 : 0,
          line.inDescription * text);
    }

    Sum plus(Sum other) {
      return add(other, 1);
    }

    Sum minus(Sum other) {
      return add(other, -1);
    }

    private Sum add(Sum other, int sign) {
      return new Sum(
          lines + sign * other.lines,
          text + sign * other.text,
          links + sign * other.links,
          drafted + sign * other.drafted,
          sentences + sign * other.sentences,
          prices + sign * other.prices,
          described + sign * other.described);
    }
  }

  /**
   * @param page boxes of which none is dropped
   * @param drafted by the place of a box, whether the rules have put it into the content
   */
  LineFeatures(PageBoxes page, boolean[] drafted, Box core, Declarations declared) {
    this.page = page;
    this.core = core;
    this.declared = declared;
    this.before = new Sum[page.size() + 1];
    before[0] = Sum.NONE;
    for (int i = 0; i < page.size(); i++) {
      Box box = page.at(i);
      before[i + 1] = before[i];
      if (box.lineText > 0) {
        Line line = new Line(box, String.valueOf(box.line).strip(), drafted[i], declared, deadline);
        Sum sum = Sum.of(line);
        lines.add(line);
        before[i + 1] = before[i].plus(sum);
        byPath.merge(box.path, sum, Sum::plus);
      }
    }
    this.headline = findHeadline();
    this.places = new Place[page.size()];
    this.earlierCopies = new int[lines.size()];
    this.headingTopics = new int[lines.size()];
    findPlaces();
    readInOrder();
  }

  /** The line that is most like the page's title. */
  private Box findHeadline() {
    Box best = core;
    double bestScore = 0.5;
    for (Line line : lines) {
      deadline.tick();
      double byTag = line.box.tag.equals("h1") ? 1 : line.box.isHeading() ? 0.2 : -0.2;
      double score = line.inTitle + byTag + (line.drafted ? 0.2 : 0);
      if (score > bestScore) {
        best = line.box;
        bestScore = score;
      }
    }
    return best;
  }

  private void findPlaces() {
    Map<Long, Integer> siblings = new HashMap<>();
    for (int i = 1; i < page.size(); i++) {
      if (page.at(i).text > 0) {
        siblings.merge(siblingKey(page.at(i)), 1, Integer::sum);
      }
    }
    places[0] = new Place();
    for (int i = 1; i < page.size(); i++) {
      Box box = page.at(i);
      Box parent = box.parent;
      if (parent == null || box.text == 0) {
        continue;
      }
      Place above = places[parent.index];
      Place place = new Place();
      places[i] = place;
      box.whole = parent.whole.isIndivisible() ? parent.whole : box;
      boolean wrapped = parent.text == box.text;
      int alike = siblings.getOrDefault(siblingKey(box), 1);
      boolean isItem = alike >= LEAST_ITEMS && within(box).lines > 1;
      int topics = topicsOf(box);
      boolean outer = box.holds(headline) && box.text > SECTION_SHARE * page.top().text;
      place.group = wrapped ? above.group : parent.index;
      place.item = isItem ? i : above.item;
      place.siblings = isItem ? alike : above.siblings;
      place.section =
          parent.index == 0 || parent.text > SECTION_SHARE * page.top().text ? i : above.section;
      place.withHeadline = box.holds(headline) ? i : above.withHeadline;
      place.withCore = box.holds(core) ? i : above.withCore;
      place.roles =
          above.roles | (box.isSuspect() && box.holds(core) ? 0 : 1 << ROLES.indexOf(box.role));
      place.tags = above.tags | (TAGS.contains(box.tag) ? 1 << TAGS.indexOf(box.tag) : 0);
      place.ownTopics = topics | (wrapped ? above.ownTopics : 0);
      place.topics = outer ? 0 : topics | above.topics;
      if (box.block.index != i && 2 * box.text > box.block.lineText) {
        places[box.block.index].ownTopics |= topics;
      }
    }
  }

  private int topicsOf(Box box) {
    Element element = box.element;
    boolean custom = box.tag.indexOf('-') >= 0;
    return topicsByClass.computeIfAbsent(element.className(), names -> Topic.allIn(names, deadline))
        | Topic.allIn(element.id(), deadline)
        | Topic.allIn(element.attr("data-testid"), deadline)
        | Topic.allIn(element.attr("itemprop"), deadline)
        | (custom ? Topic.allIn(box.tag, deadline) : 0);
  }

  private static long siblingKey(Box box) {
    return ((long) box.path << Integer.SIZE) | (box.parent == null ? 0 : box.parent.index);
  }

  private void readInOrder() {
    // The headings of a section's items, such as the names of products, do not replace its own.
    int topics = 0;
    int until = 0;
    for (int i = 0; i < lines.size(); i++) {
      deadline.tick();
      Line line = lines.get(i);
      Box box = line.box;
      Place place = places[box.index];
      earlierCopies[i] = copies.merge(line.text, 1, Integer::sum) - 1;
      topics = box.index < until ? topics : 0;
      if (box.isHeading() && (place.item < place.group || box.index >= until || place.item == 0)) {
        topics = line.topics;
        Box group = page.at(place.group);
        until = within(group).lines > 3 ? group.end : page.at(places[group.index].group).end;
      }
      headingTopics[i] = topics;
    }
  }

  /** Whether the line is a link with a class such as "username". */
  boolean namesUser(Line line) {
    return line.box.lineLinkText > 0 && (places[line.box.index].ownTopics & Topic.USER.bit()) != 0;
  }

  boolean liesIn(Line line, Role role) {
    return (places[line.box.index].roles & (1 << ROLES.indexOf(role))) != 0;
  }

  /** Whether the names of the line's box or of one around it speak of the topic. */
  boolean liesIn(Line line, Topic topic) {
    return (places[line.box.index].topics & topic.bit()) != 0;
  }

  boolean isInList(Line line) {
    return places[line.box.index].item > 0;
  }

  private Sum within(Box box) {
    return before[box.end].minus(before[box.index]);
  }

  /** The names of the features, in the order of their values. */
  static List<String> names() {
    PageBoxes page = new PageBoxes(new Element("p").text("Any"));
    LineFeatures features =
        new LineFeatures(page, new boolean[1], page.top(), new Declarations(page.top().element));
    List<String> names = new ArrayList<>();
    features.names = names;
    features.of(0);
    return names;
  }

  /** The features of the line with this number. The next call overwrites them. */
  float[] of(int number) {
    deadline.tick();
    filled = 0;
    Line line = lines.get(number);
    Place place = places[line.box.index];
    describeLine(line, number);
    describeNeighbours(number);
    describePosition(line.box, place);
    describeWords(line, place, number);
    Box group = page.at(place.group);
    Box wider = page.at(places[group.index].group);
    describe("group", group);
    describe("wider", wider);
    describe("widest", page.at(places[wider.index].group));
    describe("item", place.item == 0 ? line.box : page.at(place.item));
    describe("section", page.at(place.section));
    put("item", "siblings", place.siblings);
    describe("template", byPath.getOrDefault(line.box.path, Sum.NONE));
    describePage();
    return row;
  }

  private void describeLine(Line line, int number) {
    Box box = line.box;
    describe("line", Sum.of(line));
    put("line", "digits", line.digitShare);
    put("line", "capitals", line.capitalShare);
    put("line", "inTitle", line.inTitle);
    put("line", "heading", box.isHeading() ? box.tag.charAt(1) - '0' : 7);
    put("line", "paragraph", box.tag.equals("p"));
    put("line", "div", box.tag.equals("div"));
    put("line", "copies", copies.getOrDefault(line.text, 1));
    put("line", "earlierCopies", earlierCopies[number]);
  }

  private void describeNeighbours(int number) {
    describe("previous", between(number - 1, number));
    describe("next", between(number + 1, number + 2));
    describe("above", between(number - NEARBY, number));
    describe("below", between(number + 1, number + 1 + NEARBY));
  }

  private Sum between(int from, int to) {
    return beforeLine(to).minus(beforeLine(from));
  }

  private Sum beforeLine(int number) {
    return before[number >= lines.size() ? page.size() : lines.get(Math.max(0, number)).box.index];
  }

  private void describePosition(Box box, Place place) {
    Sum all = before[page.size()];
    Sum here = before[box.index];
    Sum fromHeadline = here.minus(before[headline.index]);
    put("position", "text", share(here.text, all.text));
    put("position", "drafted", share(here.drafted, all.drafted));
    put("headline", "text", fromHeadline.text);
    put("headline", "lines", fromHeadline.lines);
    put("headline", "shared", share(page.at(place.withHeadline).text, all.text));
    put("core", "holds", core.holds(box));
    put("core", "shared", share(core.text, page.at(place.withCore).text));
    put(
        "core",
        "text",
        share(here.text - before[box.index < core.index ? core.index : core.end].text, all.text));
  }

  /** A topic is 2 if the line or its box names it, and 1 if its heading or an ancestor does. */
  private void describeWords(Line line, Place place, int number) {
    for (int i = 0; i < ROLES.size(); i++) {
      put("role", ROLES.get(i).name(), (place.roles >> i) & 1);
    }
    for (int i = 0; i < TAGS.size(); i++) {
      put("tag", TAGS.get(i), (place.tags >> i) & 1);
    }
    for (Topic topic : TOPICS) {
      int bit = topic.bit();
      put(
          "class",
          topic.name(),
          (place.ownTopics & bit) != 0 ? 2 : (place.topics & bit) != 0 ? 1 : 0);
      put(
          "words",
          topic.name(),
          (line.topics & bit) != 0 ? 2 : (headingTopics[number] & bit) != 0 ? 1 : 0);
    }
  }

  private void describePage() {
    Sum all = before[page.size()];
    put("page", "article", declared.type == PageType.ARTICLE);
    put("page", "thread", declared.type == PageType.THREAD);
    put("page", "product", declared.product);
    put("page", "list", declared.list);
    put("page", "drafted", share(all.drafted, all.text));
    put("page", "prices", share(all.prices, all.lines));
    put("page", "core", share(core.prose, page.top().prose));
    put("page", "coreProse", (float) core.prose);
  }

  private void describe(String subject, Box box) {
    describe(subject, within(box));
    put(subject, "prose", share(box.prose, box.text));
    put(subject, "pageProse", share(box.prose, page.top().prose));
    put(subject, "images", share(box.images, within(box).lines));
    put(subject, "headings", share(box.headings, within(box).lines));
  }

  private void describe(String subject, Sum sum) {
    put(subject, "pageShare", share(sum.text, page.top().text));
    put(subject, "lines", sum.lines);
    put(subject, "length", share(sum.text, sum.lines));
    put(subject, "links", share(sum.links, sum.text));
    put(subject, "drafted", share(sum.drafted, sum.text));
    put(subject, "sentences", share(sum.sentences, sum.text));
    put(subject, "prices", share(sum.prices, sum.lines));
    put(subject, "described", share(sum.described, sum.text));
  }

  private static float share(double part, double whole) {
    return whole == 0 ? 0 : (float) (part / whole);
  }

  private void put(String subject, String measure, boolean value) {
    put(subject, measure, value ? 1 : 0);
  }

  private void put(String subject, String measure, float value) {
    if (names != null) {
      names.add(subject + "." + measure.toLowerCase(Locale.ROOT));
    }
    row[filled++] = value;
  }
}
