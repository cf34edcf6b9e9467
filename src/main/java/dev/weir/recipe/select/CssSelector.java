package dev.weir.recipe.select;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.partial.Descent;
import dev.weir.event.Fault;
import dev.weir.event.UserObject;
import dev.weir.limit.Deadline;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.EvaluatorInternals;
import org.jsoup.select.Selector;
import org.jspecify.annotations.Nullable;

/** A compiled CSS selector, with what its text tells about where it looks. Thread-safe. */
public final class CssSelector {
  static {
    // jsoup's default dialect differs from a browser's: [rel~=next] is a regex, and case is
    // ignored.
    System.setProperty("jsoup.queryMode", "web");
  }

  private static final Pattern LITERAL =
      Pattern.compile("\\\\\\p{XDigit}{1,6} ?|\\\\.|\"[^\"]*\"|'[^']*'", Pattern.DOTALL);
  private static final Pattern LITERAL_OR_FORMULA =
      Pattern.compile(LITERAL.pattern() + "|(?i):nth-[a-z-]+\\([\\dn+\\s-]*\\)", Pattern.DOTALL);
  private static final Pattern CONTAINS_OR_LITERAL =
      Pattern.compile(
          ":contains\\((?:\\s*\"((?:\\\\.|[^\"\\\\])*+)\"\\s*|\\s*'((?:\\\\.|[^'\\\\])*+)'\\s*|((?:\\\\.|[^()\\\\]|\\([^()]*\\))*+))\\)|"
              + LITERAL.pattern(),
          Pattern.DOTALL);
  private static final Pattern ATTRIBUTE = Pattern.compile("\\[[^\\]]*\\]");
  private static final Pattern BACKWARD =
      Pattern.compile(
          ":(first-child|first-of-type|nth-child\\([\\dn+ -]*\\)|nth-of-type\\([\\dn+ -]*\\))");
  private static final Pattern COMBINATOR = Pattern.compile("\\s*[\\s>+~]\\s*");
  private static final Pattern TAG = Pattern.compile("([a-z][a-z\\d-]*)([.#\\[:].*)?");

  private final String text;

  /** The text with strings, escapes and the insides of brackets blanked out. */
  private final String outline;

  private final Evaluator evaluator;
  private final @Nullable SiblingCss bySiblings;

  private CssSelector(String text, String outline) {
    this.text = text;
    this.outline = outline;
    // jsoup refuses the spaces in :nth-child(2n + 1).
    String tight =
        LITERAL_OR_FORMULA
            .matcher(text)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group().startsWith(":")
                            ? found.group().replaceAll("\\s*([+-])\\s*", "$1")
                            : found.group()));
    tight = containsInScripts(tight);
    this.evaluator = Selector.evaluatorOf(tight);
    String masked = LITERAL.matcher(tight).replaceAll(found -> "_".repeat(found.group().length()));
    this.bySiblings = SiblingCss.of(tight, masked);
  }

  /**
   * jsoup's {@code :contains} takes quotes for part of the text, and does not look into a script.
   * In jQuery and Scrapy it does, so a script or a style is tested by its own content too.
   */
  private static String containsInScripts(String selector) {
    return CONTAINS_OR_LITERAL
        .matcher(selector)
        .replaceAll(
            found -> {
              String quoted = found.group(1) != null ? found.group(1) : found.group(2);
              String words =
                  quoted != null
                      ? quoted
                          .replaceAll("\\\\(['\"])", "$1")
                          .replaceAll("(?<!\\\\)[()'\"]", "\\\\$0")
                      : found.group(3);
              return Matcher.quoteReplacement(
                  words == null
                      ? found.group()
                      : ":is(:contains(%1$s),script:containsData(%1$s),style:containsData(%1$s))"
                          .formatted(words));
            });
  }

  public static CssSelector compile(String text, String place) {
    String outline =
        ATTRIBUTE.matcher(LITERAL.matcher(text.strip()).replaceAll("_")).replaceAll("[]");
    if (outline.contains("::")) {
      throw Fault.invalid(
          place,
          "a selector finds elements; drop the ::part. Text is the default, and attr takes an attribute");
    }
    if (outline.contains(":matches")) {
      throw Fault.invalid(
          place, ":matches is not CSS; use :contains(…), or an xpath with matches()");
    }
    try {
      return new CssSelector(text, outline);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw Fault.invalid(
          place,
          "'"
              + UserObject.shorten(text)
              + "' is not a CSS selector: "
              + UserObject.shorten(String.valueOf(e.getMessage()))
              + (text.startsWith("/") || text.startsWith("./")
                  ? "; for an XPath, use the key xpath"
                  : ""));
    }
  }

  /** The matches below an element, in document order; with {@code firstOnly}, no more than one. */
  public Matches select(Element root, boolean firstOnly) {
    Deadline deadline = Deadline.current();
    Runnable step = outline.contains(":") ? deadline::check : deadline::tick;
    Stream<Element> candidates = root.stream().peek(element -> step.run());
    try {
      Stream<Match> found =
          (bySiblings == null
                  ? EvaluatorInternals.stream(evaluator, root, candidates)
                  : candidates.filter(bySiblings.below(root)))
              .map(Match.Markup::new);
      return Matches.of((firstOnly ? found.limit(1) : found).toList().iterator());
    } finally {
      // Starting a search drops what the evaluator remembers on this thread, which pins the tree.
      EvaluatorInternals.stream(evaluator, root, Stream.empty()).close();
    }
  }

  /** Whether testing a single element can take more than a walk over the tree. */
  public boolean mayRunAway() {
    return outline.contains(":has") || (outline.contains(":") && outline.contains("~"));
  }

  /** Whether it needs nothing from outside its starting element but ancestors' start tags. */
  public boolean staysInside() {
    return isPlain() || !looksAround();
  }

  /** Whether it relates an element to others, which may lie outside its starting element. */
  public boolean looksAround() {
    return Arrays.stream(BACKWARD.matcher(outline).replaceAll("").split("\\s*,\\s*"))
        .anyMatch(s -> COMBINATOR.matcher(s).find());
  }

  private boolean isPlain() {
    return outline.chars().noneMatch(c -> c == ':' || c == '+' || c == '~');
  }

  /** Its outline, if nothing later in the document can decide whether an element matches. */
  @Nullable Descent descent() {
    String rest = BACKWARD.matcher(outline).replaceAll("[]");
    // jsoup's [abs:href] rests on a <base>, which may come later.
    if (rest.contains(":") || text.toLowerCase(Locale.ROOT).contains("abs:")) {
      return null;
    }
    Set<String> names = new HashSet<>();
    boolean readsRootAttributes = false;
    for (String alternative : rest.split("\\s*,\\s*", -1)) {
      String name = Descent.ANY;
      for (String compound : COMBINATOR.split(alternative, -1)) {
        Matcher tag = TAG.matcher(compound);
        name = tag.matches() ? tag.group(1) : Descent.ANY;
        readsRootAttributes |=
            !compound.equals(name) && Set.of(Descent.ANY, "html", "body").contains(name);
      }
      names.add(name);
    }
    return new Descent(names, Set.of(), readsRootAttributes, isPlain());
  }

  @Override
  public String toString() {
    return text;
  }
}
