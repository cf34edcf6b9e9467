package dev.weir.learn.selector;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a class or an id by its spelling. */
public final class Names {
  /** What a name is likely to stand for. */
  public enum Kind {
    /** What the element is, such as {@code price}. */
    MEANING,
    /** How it looks, such as {@code col-6} or {@code bold}. */
    LOOKS,
    /** What holds for this one element just now, such as {@code odd} or {@code active}. */
    STATE,
    /** One record or one build of the site, such as {@code post-4711} or {@code css-1x2y3z}. */
    GENERATED
  }

  private static final int LONGEST = 60;
  private static final Pattern WORD_BREAK =
      Pattern.compile(
          "[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{L})(?=\\d)|(?<=\\d)(?=\\p{L})");

  private static final Pattern STATE =
      Pattern.compile(
          "(?i)(?:is|has|no|not|with|ng|v)[-_].*|(?:.*[-_])?(?:active|selected|current|open|opened"
              + "|closed|odd|even|alt|first|last|hover|focus|hidden|visible|show|hide|loaded|loading"
              + "|lazy|lazyload|lazyloaded|disabled|enabled|expanded|collapsed|on|off|new|sticky"
              + "|pos|neg|positive|negative)");

  /** The names of Bootstrap, Tailwind and their like, and those that people make up for styles. */
  private static final Pattern LOOKS =
      Pattern.compile(
          "(?i).*[:/\\[@%!].*|-?(?:[mp][tblrxyse]?|[whgz]|d|f[sw]?|bg|col|cols|span|gap|grid|flex|text"
              + "|font|border|rounded|shadow|justify|align|items|self|order|offset|pull|push|float|space"
              + "|leading|tracking|max|min|overflow|opacity|position|top|bottom|inset|line|object|cursor"
              + "|transition|duration|size|colou?r|margin|padding|pad|width|u|uk|fa|icon|glyphicon|btn"
              + "|small|medium|large|hidden|visible|xs|sm|md|lg|xl)[-_].*"
              + "|(?:row|col|columns?|cell|clear(?:fix)?|cf|container|wrap|wrapper|inner|outer|left|right"
              + "|cent(?:er|re)(?:ed)?|top|bottom|middle|bold|italic|underline|uppercase|truncate|nowrap"
              + "|small|big|medium|large|normal|red|green|blue|gr[ae]y|black|white|orange|dark|light|flex"
              + "|grid|block|inline|relative|absolute|fixed|border|rounded|shadow|group|box|btn|button"
              + "|external|internal|fa|icon|text|txt|font|style|span|[fh][lr]|\\p{L})[-_]?\\d*(?:px)?");

  private static final Pattern MADE_BY_TOOL =
      Pattern.compile(
          "(?:css|sc|jsx|jss|svelte|emotion|astro|ember|yui|ext-gen|radix|mw[A-Z])[-_\\d].*|mw[A-Z][\\w-]{1,2}"
              + "|.*(?!(?<=-)[1-9]00$)\\d{3}.*|_.*\\d.*|:.*|.*_.*__(?=.*\\p{Upper}|.*\\d)[\\w-]{5}");

  /** A bundler's hash after a name that a person chose, as in {@code Card_title__a1B2c}. */
  private static final Pattern HASHED =
      Pattern.compile("(.*?[\\p{L}]{3}[\\w-]*?)(?:_{1,3}|-{1,2}|-sc-)[\\w]{5,10}(?:-\\d+)?");

  /** A page repeats its few names thousands of times. */
  private static final Cache<String, Kind> KINDS =
      Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

  private Names() {}

  public static Kind kind(String name) {
    return name.isEmpty() || name.length() > LONGEST
        ? Kind.GENERATED
        : KINDS.get(name, Names::judge);
  }

  private static Kind judge(String name) {
    if (MADE_BY_TOOL.matcher(name).matches()) {
      return Kind.GENERATED;
    } else if (LOOKS.matcher(name).matches()) {
      return Kind.LOOKS;
    } else if (Stream.of(name.split("[-_]+")).anyMatch(Names::isRandom)) {
      return Kind.GENERATED;
    }
    return STATE.matcher(name).matches() ? Kind.STATE : Kind.MEANING;
  }

  /** Whether the name will be there on the site's other pages, and after its next build. */
  public static boolean isStable(String name) {
    Kind kind = kind(name);
    return kind == Kind.MEANING || kind == Kind.LOOKS;
  }

  /** For a generated name, the start that a person chose, if there is one. */
  public static @Nullable String stem(String name) {
    if (name.length() > LONGEST || kind(name) != Kind.GENERATED) {
      return null;
    }
    String stem = name.replaceFirst("(?<=[-_])\\d+$", "");
    Matcher hashed = HASHED.matcher(name);
    if (stem.equals(name) && hashed.matches()) {
      stem = name.substring(0, hashed.end(1) + 1);
    }
    String words = stem.replaceFirst("[-_]+$", "");
    return words.length() > 3 && kind(words) == Kind.MEANING ? stem : null;
  }

  /** The words of a name such as {@code productTitle} or {@code unit_price}, in lower case. */
  public static List<String> words(String name) {
    return WORD_BREAK
        .splitAsStream(name)
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** A hash changes between letters, capitals and digits too often, or has too few vowels. */
  private static boolean isRandom(String part) {
    if (part.length() < 5 || !part.chars().allMatch(c -> c < 128)) {
      return false;
    }
    List<String> words = words(part.replaceFirst("^[hH]\\d", ""));
    long crumbs =
        words.stream().filter(word -> !word.matches(".*[aeiouy].*") || word.length() < 3).count();
    return (words.size() >= 3 && crumbs * 3 >= words.size() * 2L)
        || (words.size() > 1 && part.matches(".*\\d\\p{Alpha}.*") && crumbs * 2 >= words.size())
        || part.matches("\\p{Upper}{2,}\\p{Lower}{1,3}\\p{Upper}+");
  }
}
