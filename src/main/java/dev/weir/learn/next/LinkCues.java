package dev.weir.learn.next;

import dev.weir.learn.next.LinkCues.Cue.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Reads the markup of one link for signs that it leads to the next page, or that it does not. */
final class LinkCues {
  /**
   * One sign that a link leads to the next page. Each can also serve to select the link.
   *
   * @param holder the link, or the element in or around it that bears the sign
   * @param attribute where the sign stands; empty for a name or a text
   * @param points how strongly it speaks for the link; see {@link Lead#ENOUGH}
   */
  record Cue(Source source, Element holder, String attribute, String text, int points) {
    /** The kinds of signs. */
    enum Source {
      REL,
      NAME,
      /** An {@code aria-label}, a {@code title} or an image's {@code alt}. */
      LABEL,
      TEXT,
      IMAGE_FILE
    }

    /** Whether it would still mean the next page on another page, which "»" may not. */
    boolean isClear() {
      return points >= Wording.ARROW.points();
    }
  }

  private static final List<String> LABELS =
      List.of("aria-label", "title", "alt", "data-original-title");
  private static final Pattern FILE_NAME = Pattern.compile("[^/?#]{1,60}(?=\\.\\w{3,4}(?:[?#]|$))");
  private static final Pattern SPACE = Pattern.compile("\\s+");
  private static final int MAX_SOURCE_LENGTH = 500;

  private static final int REL_POINTS = 4;
  private static final int NEXT_NAME_POINTS = 3;
  private static final int OTHER_NAME_POINTS = 2;

  private final Element link;
  private final Surroundings around;
  private final boolean rightToLeft;
  private final List<Cue> cues = new ArrayList<>();
  private final Set<Wording> wordings = EnumSet.noneOf(Wording.class);
  private final Set<NameHint> hints = EnumSet.noneOf(NameHint.class);

  LinkCues(Element link, Surroundings around) {
    this.link = link;
    this.around = around;
    rightToLeft = around.isRightToLeft(link);
    readRel();
    if (link.nameIs("a") && Surroundings.isSmall(link)) {
      readLabel(Source.TEXT, link, "", Surroundings.labelOf(link));
      List<Element> wrapped = Surroundings.withWrappers(link);
      for (Element part : Stream.concat(wrapped.stream(), link.stream().skip(1)).toList()) {
        if (!around.hintsOf(part).isEmpty()) {
          NameHint.namesOf(part).forEach(name -> readName(Source.NAME, part, "", name));
        }
        LABELS.forEach(name -> readLabel(Source.LABEL, part, name, part.attr(name)));
        readFileName(part);
      }
    }
  }

  /**
   * The signs for the link, strongest first; none if other signs outweigh them.
   *
   * @param step how its URL differs from the page's
   */
  List<Cue> cues(UrlStep step) {
    int strongestLabel = wordings.stream().mapToInt(Wording::points).max().orElse(0);
    boolean worded = strongestLabel >= Wording.MORE_RESULTS.points();
    List<Cue> kept = cues;
    if (!worded && wordings.stream().anyMatch(Wording::isContrary)) {
      kept = despiteWording(step);
    } else if (!worded && step != UrlStep.NEXT_NUMBER && hints.contains(NameHint.BACK)) {
      kept = List.of();
    } else if (hints.contains(NameHint.END)) {
      kept = cues.stream().filter(Cue::isClear).toList();
    }
    return kept.stream().sorted(Comparator.comparingInt(Cue::points).reversed()).toList();
  }

  /**
   * Blogs call their older posts "previous", and "next post" is also the plural in many languages.
   * Then only the URL or a name tells the truth.
   */
  private List<Cue> despiteWording(UrlStep step) {
    if (wordings.contains(Wording.END)) {
      return List.of();
    }
    boolean numbered = step.isNumbered();
    if (step == UrlStep.NEXT_NUMBER || (numbered && wordings.contains(Wording.NEXT_ITEM))) {
      Cue text = new Cue(Source.TEXT, link, "", Surroundings.labelOf(link), Wording.MORE.points());
      return Stream.concat(cues.stream(), Stream.of(text).filter(cue -> !cue.text().isEmpty()))
          .toList();
    }
    return (numbered || step == UrlStep.CURSOR) && hints.contains(NameHint.OLDER)
        ? cues.stream().filter(cue -> cue.source() == Source.NAME).toList()
        : List.of();
  }

  /** Whether it claims to lead back in time, which on some sites is down in page numbers. */
  boolean saysOlder() {
    return wordings.contains(Wording.OLDER);
  }

  /** A link to the next article or chapter has the headline of that as its title. */
  boolean namesOtherPage() {
    String title = link.attr("title");
    return !title.isEmpty() && Wording.of(title, false).points() < Wording.MORE.points();
  }

  boolean isEmpty() {
    return cues.isEmpty() && wordings.stream().noneMatch(Wording::isContrary);
  }

  private void readRel() {
    List<String> relations = List.of(SPACE.split(link.attr("rel").toLowerCase(Locale.ROOT), -1));
    if (relations.contains("next")) {
      boolean headline = link.nameIs("link") && namesOtherPage();
      cues.add(new Cue(Source.REL, link, "rel", "next", headline ? OTHER_NAME_POINTS : REL_POINTS));
    } else if (relations.contains("prev")) {
      hints.add(NameHint.BACK);
    }
  }

  private void readLabel(Source source, Element holder, String attribute, String label) {
    Wording wording = Wording.of(label, rightToLeft);
    wordings.add(wording);
    if (wording.points() > 0) {
      cues.add(new Cue(source, holder, attribute, label, wording.points()));
    }
  }

  private void readFileName(Element part) {
    String attribute = part.nameIs("use") ? (part.hasAttr("href") ? "href" : "xlink:href") : "src";
    String address = part.attr(attribute);
    if (address.isEmpty() || address.length() > MAX_SOURCE_LENGTH) {
      return;
    }
    Matcher file = FILE_NAME.matcher(address);
    if (address.contains("#")) {
      readName(Source.IMAGE_FILE, part, attribute, address.substring(address.indexOf('#') + 1));
    } else if (file.find()) {
      readName(Source.IMAGE_FILE, part, attribute, file.group());
    }
  }

  private void readName(Source source, Element holder, String attribute, String name) {
    // An image that is called "right" is an arrow, but such a class only places its element.
    Set<NameHint> found = around.hintsIn(source == Source.IMAGE_FILE ? "arrow " + name : name);
    hints.addAll(found);
    if (found.contains(NameHint.NEXT)) {
      cues.add(new Cue(source, holder, attribute, name, NEXT_NAME_POINTS));
    } else if (found.contains(NameHint.MORE)
        || found.contains(rightToLeft ? NameHint.LEFT_ARROW : NameHint.RIGHT_ARROW)) {
      cues.add(new Cue(source, holder, attribute, name, OTHER_NAME_POINTS));
    }
  }
}
