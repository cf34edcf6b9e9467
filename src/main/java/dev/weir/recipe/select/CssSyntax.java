package dev.weir.recipe.select;

import static org.jsoup.select.Selector.unescapeCssIdentifier;

import dev.weir.document.partial.ElementTest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A CSS selector, taken apart. jsoup keeps its own parse tree private, so this parser reads the
 * text beside it. It accepts any text and leaves it to jsoup to refuse a wrong one.
 */
final class CssSyntax {
  /**
   * A compound selector such as {@code a.next}, and how it relates to the one on its left. With
   * none on its left, it relates to the element that the search starts from.
   *
   * @param combinator {@code >}, {@code +}, {@code ~} or a space
   */
  record Compound(@Nullable Compound left, char combinator, List<Part> parts) {
    boolean followsSibling() {
      return combinator == '+' || combinator == '~';
    }

    Compound leftmost() {
      return left == null ? this : left.leftmost();
    }
  }

  /**
   * A simple selector such as {@code a}, {@code .next} or {@code :nth-child(2)}.
   *
   * @param name of the element, attribute or pseudo-class; {@code *} if it may be any
   * @param value a text that the attribute must contain, or the argument of the pseudo-class
   * @param text the whole of it, in jsoup's dialect
   */
  record Part(Kind kind, String name, String value, String text) {}

  enum Kind {
    ELEMENT,
    /** Also a class or an id. */
    ATTRIBUTE,
    /** A place among siblings, such as {@code :first-child}. */
    PLACE,
    /** Reads no more than the element's parent holds, as {@code :contains(a)} does. */
    NEARBY,
    /** May read any element, as {@code :not(a b)} does. */
    ANYWHERE
  }

  private static final Pattern SPACE = Pattern.compile("\\s*+");
  private static final Pattern COMBINATOR = Pattern.compile("[>+~]");
  private static final Pattern ELEMENT =
      Pattern.compile("(?s)(?:[\\p{javaLetterOrDigit}*|_-]|\\\\.)++");
  private static final Pattern IDENTIFIER =
      Pattern.compile("(?s)(?:[\\w\\x00\\P{ASCII}-]|\\\\\\p{XDigit}{1,6}(?:\r\n|\\s)?|\\\\.)*+");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\w-]++");

  /** The start of a test that only an element with this attribute can pass. */
  private static final Pattern HAS_ATTRIBUTE =
      Pattern.compile("\\[\\s*+([\\w-]++)\\s*+(?:]|[~|^$*]?=)");

  private static final Pattern PLACE =
      Pattern.compile("(first|last|only|nth|nth-last)-(child|of-type)");
  private static final Set<String> TAKE_SELECTORS = Set.of("is", "not", "has");
  private static final Pattern QUOTED =
      Pattern.compile("(?s)\\s*+([\"'])((?:\\\\.|(?!\\1)[^\\\\])*+)\\1\\s*+");

  private final String source;
  private int at;
  private final StringBuilder forJsoup = new StringBuilder();
  private final Set<String> pseudoClasses = new HashSet<>();
  private final StringBuilder combinators = new StringBuilder();
  private final List<Compound> alternatives;

  CssSyntax(String source) {
    this.source = source;
    alternatives = selectorList(",");
  }

  /** The last compound of each selector between the commas. */
  List<Compound> alternatives() {
    return alternatives;
  }

  /** The text in jsoup's dialect. */
  String forJsoup() {
    return forJsoup.toString();
  }

  /**
   * The names of all pseudo-classes, nested ones too. The {@code ::} of a pseudo-element is one.
   */
  Set<String> pseudoClasses() {
    return pseudoClasses;
  }

  boolean hasCombinator(char combinator) {
    return combinators.indexOf(String.valueOf(combinator)) >= 0;
  }

  private List<Compound> selectorList(String enders) {
    List<Compound> list = new ArrayList<>();
    do {
      Compound last = null;
      take(SPACE);
      do {
        char combinator = (take(COMBINATOR) + " ").charAt(0);
        if (last != null || combinator != ' ') {
          combinators.append(combinator);
        }
        take(SPACE);
        List<Part> parts = new ArrayList<>();
        while (!endsOrMeets(enders + ">+~ \t\n\f\r")) {
          parts.add(part());
        }
        last = new Compound(last, combinator, parts);
        take(SPACE);
      } while (!endsOrMeets(enders));
      list.add(last);
    } while (take(','));
    return list;
  }

  private Part part() {
    int start = forJsoup.length();
    if (take(':')) {
      return pseudoClass(start);
    } else if (take('.') || take('#')) {
      String attribute = source.charAt(at - 1) == '.' ? "class" : "id";
      String word = plainOr("", take(IDENTIFIER));
      return new Part(Kind.ATTRIBUTE, attribute, word, forJsoup.substring(start));
    } else if (source.charAt(at) == '[') {
      String test = takeTo(endOfBrackets('[', ']'));
      Matcher has = HAS_ATTRIBUTE.matcher(test);
      // jsoup's [abs:href] rests on the page's <base>.
      Kind kind = test.matches("(?is)\\[\\s*abs\\\\?:.*") ? Kind.NEARBY : Kind.ATTRIBUTE;
      return new Part(kind, has.lookingAt() ? has.group(1) : ElementTest.ANY_NAME, "", test);
    }
    String name = take(ELEMENT);
    return name.isEmpty()
        ? new Part(Kind.ANYWHERE, "", "", takeTo(at + 1))
        : new Part(Kind.ELEMENT, plainOr(ElementTest.ANY_NAME, name), "", name);
  }

  private Part pseudoClass(int start) {
    String written = take(':') ? "" : take(IDENTIFIER);
    String name = written.isEmpty() ? forJsoup.substring(start) : unescapeCssIdentifier(written);
    pseudoClasses.add(name);
    Kind kind = PLACE.matcher(name).matches() ? Kind.PLACE : Kind.NEARBY;
    String argument = "";
    if (TAKE_SELECTORS.contains(name) && take('(')) {
      int before = combinators.length();
      selectorList(",)");
      take(')');
      kind = combinators.length() > before ? Kind.ANYWHERE : Kind.NEARBY;
    } else if (source.startsWith("(", at)) {
      String brackets = takeTo(endOfBrackets('(', ')'));
      argument = brackets.endsWith(")") ? brackets.substring(1, brackets.length() - 1) : "";
    }
    if (!argument.isEmpty() && kind == Kind.PLACE) {
      // jsoup refuses the spaces in :nth-child(2n + 1).
      argument = argument.replaceAll("\\s*([+-])\\s*", "$1");
      forJsoup.replace(start, forJsoup.length(), ":" + name + "(" + argument + ")");
    } else if (!argument.isEmpty() && name.equals("contains")) {
      forJsoup.replace(start, forJsoup.length(), contains(argument));
    }
    return new Part(kind, name, argument, forJsoup.substring(start));
  }

  /**
   * jsoup's {@code :contains} takes quotes for part of the text, and does not look into a script.
   * In jQuery and Scrapy it does, so a script or a style is tested by its own content too.
   */
  private static String contains(String argument) {
    Matcher quoted = QUOTED.matcher(argument);
    String words =
        quoted.matches()
            ? quoted
                .group(2)
                .replaceAll("\\\\(['\"])", "$1")
                .replaceAll("(?<!\\\\)[()'\"]", "\\\\$0")
            : argument;
    return ":is(:contains(%1$s),script:containsData(%1$s),style:containsData(%1$s))"
        .formatted(words);
  }

  /** Only a name with no escapes and no prefix is sure to stand in the page as it is written. */
  private static String plainOr(String otherwise, String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : otherwise;
  }

  /** The place after the bracket that closes the present one. Strings and escapes hide brackets. */
  private int endOfBrackets(char open, char close) {
    int depth = 0;
    char quote = 0;
    for (int i = at; i < source.length(); i++) {
      char c = source.charAt(i);
      if (c == '\\') {
        i++;
      } else if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == open) {
        depth++;
      } else if (c == close && --depth == 0) {
        return i + 1;
      }
    }
    return source.length();
  }

  private boolean endsOrMeets(String characters) {
    return at == source.length() || characters.indexOf(source.charAt(at)) >= 0;
  }

  private boolean take(char expected) {
    return !takeTo(at < source.length() && source.charAt(at) == expected ? at + 1 : at).isEmpty();
  }

  /** Empty if the pattern does not match here. */
  private String take(Pattern pattern) {
    Matcher found = pattern.matcher(source).region(at, source.length());
    return takeTo(found.lookingAt() ? found.end() : at);
  }

  private String takeTo(int end) {
    String taken = source.substring(at, end);
    forJsoup.append(taken);
    at = end;
    return taken;
  }
}
