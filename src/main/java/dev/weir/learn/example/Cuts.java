package dev.weir.learn.example;

import dev.weir.document.Match;
import dev.weir.document.tree.Nodes;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.CssSteps;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.learn.spot.Spot;
import dev.weir.limit.Deadline;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * The ways to cut a value out of a longer text: a {@code regex} of the words and signs next to it,
 * or a {@code without} for the element beside it.
 */
final class Cuts {
  private static final double CUT = 1;

  /** Around a value, more text than this is prose, in which the value stands by chance. */
  private static final int PROSE = 60;

  private static final Pattern LAST_WORDS =
      Pattern.compile("(?:\\p{L}{1,20} )?[\\p{L}_-]{1,30}[^\\p{L}\\p{N}]{0,6}$");
  private static final Pattern LAST_SIGNS = Pattern.compile("[^\\p{L}\\p{N}]{1,4}$");
  private static final Pattern FIRST_WORD = Pattern.compile("^[^\\p{L}\\p{N}]{0,4}\\p{L}{1,30}");
  private static final Pattern FIRST_SIGNS = Pattern.compile("^ ?[^\\p{L}\\p{N}\\s] ?");

  /** A regex for one side of the value. */
  private record Side(String regex, double cost) {}

  private Cuts() {}

  /** Empty unless the part stands in the spot's text as whole words. */
  static List<Candidate> around(String part, Spot spot) {
    String text = spot.text();
    int start = placeOf(part, text);
    if (start < 0 || part.length() == text.length()) {
      return List.of();
    }
    String before = text.substring(Math.max(0, start - PROSE), start);
    String after =
        text.substring(
            start + part.length(), Math.min(text.length(), start + part.length() + PROSE));
    double cost =
        CUT
            + Math.min(1.5, (text.length() - part.length()) / (double) PROSE / 2)
            + (hasLines(spot) ? 1.5 : 0);
    List<Candidate> cuts = new ArrayList<>(without(part, spot));
    for (Side left : left(before, spot)) {
      for (Side right : right(after)) {
        // The last " - " parts a title from the site's name, and the first comma a town from its
        // state.
        boolean greedy = right.regex().isEmpty() || right.regex().matches(" \\\\?\\W .*");
        String body = greedy ? "(.+)" : "(.+?)";
        cuts.add(
            Candidate.of(
                "regex", left.regex() + body + right.regex(), cost + left.cost() + right.cost()));
      }
      if (!part.contains(" ") && after.startsWith(" ")) {
        cuts.add(Candidate.of("regex", left.regex() + "(\\S+)", cost + left.cost() + 0.35));
      }
    }
    if (part.matches("\\d[\\d.,]*")) {
      cuts.add(Candidate.of("regex", part.matches("\\d+") ? "\\d+" : "\\d[\\d.,]*\\d", cost + 0.9));
    }
    if (after.isEmpty() && before.endsWith(" ") && !part.contains(" ")) {
      cuts.add(Candidate.of("regex", "\\S+$", cost + 0.8));
    }
    return cuts;
  }

  /** The words next to the part, which may be the same on all pages and so find its element. */
  static List<String> constants(String part, Spot spot) {
    String text = spot.text();
    int start = placeOf(part, text);
    if (start < 0) {
      return List.of();
    }
    String before = text.substring(Math.max(0, start - PROSE), start);
    String after =
        text.substring(
            start + part.length(), Math.min(text.length(), start + part.length() + PROSE));
    return Stream.of(start <= 30 ? before : group(LAST_WORDS, before), group(FIRST_WORD, after))
        .map(String::strip)
        .filter(words -> words.codePoints().filter(Character::isLetter).count() > 1)
        .filter(words -> !namesPage(words, spot))
        .toList();
  }

  /** The word that opens the page's title is this record's own, and no part of the template. */
  private static boolean namesPage(String words, Spot spot) {
    Element element = spot.element();
    Document page = element == null ? null : element.ownerDocument();
    List<String> title = page == null ? List.of() : Names.words(page.title());
    return !title.isEmpty() && !words.contains(":") && Names.words(words).contains(title.get(0));
  }

  /** The words on the lines around a value are mostly other values. */
  private static boolean hasLines(Spot spot) {
    return spot.match() instanceof Match.Markup markup
        && markup.node().nodeStream().skip(1).anyMatch(Nodes::isBlock);
  }

  private static int placeOf(String part, String text) {
    for (int at = text.indexOf(part); at >= 0 && !part.isEmpty(); at = text.indexOf(part, at + 1)) {
      Deadline.current().tick();
      if (isBreak(text, at) && isBreak(text, at + part.length())) {
        return at;
      }
    }
    return -1;
  }

  /** Within a word or a number there is none, but in scripts that are written with no spaces. */
  private static boolean isBreak(String text, int at) {
    if (at == 0 || at == text.length()) {
      return true;
    }
    String left = text.substring(Math.max(0, at - 2), at);
    String right = text.substring(at, Math.min(text.length(), at + 2));
    return !(left + "\0" + right)
        .matches(
            "(?s).?\\d\0[.,]?\\d.?|\\d[.,]\0\\d.?|.?[\\p{L}&&[\\x00-\\u0dff]]\0\\p{Ll}.?|.?\\p{Lu}\0\\p{Lu}.?");
  }

  private static List<Side> left(String before, Spot spot) {
    if (before.isEmpty()) {
      return List.of(new Side("^", 0));
    }
    List<Side> sides = new ArrayList<>();
    String words = group(LAST_WORDS, before);
    String signs = group(LAST_SIGNS, before);
    if (!words.isEmpty() && !namesPage(words, spot)) {
      // Words are a label if they open the text or end in a colon. Others may be another value.
      boolean label =
          words.length() == before.length() || signs.contains(":") || signs.contains("=");
      sides.add(new Side(Literals.regex(words), label && !signs.matches(" ?[,(|/–-] ?") ? 0 : 0.5));
      sides.add(new Side(Literals.regex(words.replaceFirst("^\\p{L}+ (?=\\p{L})", "")), 0.55));
    }
    if (!signs.isBlank()) {
      String sign =
          Literals.regex(
              signs.length() > 1 && !signs.endsWith(" ")
                  ? signs.substring(signs.length() - 1)
                  : signs);
      sides.add(new Side(sign, 0.25));
      sides.add(new Side(".*" + sign, 0.45));
    }
    if (before.matches("\\S+ ")) {
      sides.add(new Side("^\\S+ ", 0.6));
    }
    return sides;
  }

  private static List<Side> right(String after) {
    if (after.isEmpty()) {
      return List.of(new Side("", 0));
    }
    List<Side> sides = new ArrayList<>();
    String word = group(FIRST_WORD, after);
    String signs = group(FIRST_SIGNS, after);
    if (!signs.isEmpty()) {
      sides.add(new Side(Literals.regex(signs), 0.15));
    }
    if (!word.isEmpty()) {
      // " review" also ends "1 review", where the example had "12 reviews".
      String stem = word.replaceFirst("(?<=\\p{Ll}{3})s$", "");
      sides.add(new Side(Literals.regex(stem), signs.isEmpty() ? 0.1 : 0.3));
    }
    if (after.matches(" \\S+")) {
      sides.add(new Side(" \\S+$", 0.6));
    }
    return sides;
  }

  private static List<Candidate> without(String part, Spot spot) {
    if (!(spot.match() instanceof Match.Markup markup
        && markup.node() instanceof Element element)) {
      return List.of();
    }
    return Stream.of(element.firstElementChild(), element.lastElementChild())
        .filter(child -> child != null && !Nodes.text(child, Deadline.current()).contains(part))
        .map(child -> Candidate.of("without", CssSteps.of(child).get(0).css(), 0.55))
        .toList();
  }

  private static String group(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    return found.find() ? found.group() : "";
  }
}
