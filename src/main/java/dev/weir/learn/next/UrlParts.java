package dev.weir.learn.next;

import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A URL, cut up so that it can be compared with the URLs of the same list's other pages.
 *
 * @param path the words and numbers of the path, without its page number
 * @param parameters those of the query, without the page number
 * @param position the page number or offset, if the URL names one as such
 */
record UrlParts(List<String> path, Map<String, String> parameters, @Nullable Position position) {
  /** The place in a list, as in {@code ?page=3}, {@code /page/3} or {@code ?offset=40}. */
  record Position(long number, boolean isOffset) {}

  private static final String PAGE_WORDS =
      "page|paged|pg|pag|pagina|seite|sayfa|strona|strana|stranica|sida|side|sivu|oldal|halaman|trang";
  private static final String OFFSET_WORDS = "offset|start|skip";

  private static final Pattern PAGE_PARAMETER =
      Pattern.compile(
          "p|pn|pno|cp|pagen.*|.*(" + PAGE_WORDS + ")(n|no|nr|num|number|index|idx|current)?\\d*");
  private static final Pattern PAGE_SIZE = Pattern.compile(".*(per|on|max|total|last)page");
  private static final Pattern OFFSET_PARAMETER =
      Pattern.compile("st|from|first|begin|.*(" + OFFSET_WORDS + ")(at|index|row|int)?");
  private static final Pattern PAGE_IN_PATH = Pattern.compile("p|" + PAGE_WORDS);
  private static final Pattern OFFSET_IN_PATH = Pattern.compile(OFFSET_WORDS);

  /** Words that the first page of a list may lack, as {@code /news/} beside {@code index2.html}. */
  private static final Pattern OPTIONAL = Pattern.compile("index|default|s?html?|php|aspx?|jsp");

  private static final Pattern SESSION = Pattern.compile("s|sid|.*session.*");
  private static final Pattern TOKEN = Pattern.compile("\\p{L}++|\\d++");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final Pattern RANGE = Pattern.compile("([1-9]\\d{0,6})-(\\d{1,7})");
  private static final Pattern SEPARATOR = Pattern.compile("[^a-z\\d]");

  /** A higher {@code p} is the id of a post or a product. */
  private static final int MAX_P = 999;

  static UrlParts of(Url url) {
    HttpUrl http = CanonicalUrl.withoutSession(url).http();
    Position position = null;
    Map<String, String> parameters = new HashMap<>();
    for (int i = 0; i < http.querySize(); i++) {
      String name = http.queryParameterName(i).toLowerCase(Locale.ROOT);
      String value = Objects.requireNonNullElse(http.queryParameterValue(i), "");
      Position named = positionIn(name, value);
      if (named != null) {
        position = position == null || position.isOffset() ? named : position;
      } else if (!name.isEmpty() && (!SESSION.matcher(name).matches() || isNumber(value))) {
        parameters.put(name, value);
      }
    }
    List<String> path = new ArrayList<>();
    for (String segment : http.pathSegments()) {
      Position range = position == null ? rangeIn(segment) : null;
      if (range != null) {
        position = range;
      } else {
        path.addAll(tokens(segment));
      }
    }
    for (int i = path.size() - 1; i > 0 && position == null; i--) {
      boolean offset = OFFSET_IN_PATH.matcher(path.get(i - 1)).matches();
      if (isNumber(path.get(i)) && (offset || PAGE_IN_PATH.matcher(path.get(i - 1)).matches())) {
        position = position(path.get(i - 1), path.get(i), offset);
        if (position != null) {
          path.subList(i - 1, i + 1).clear();
        }
      }
    }
    return new UrlParts(path, parameters, position);
  }

  /** Reads the numbers of a page's first and last item, as in {@code /news/11-20/}. */
  private static @Nullable Position rangeIn(String segment) {
    Matcher range = RANGE.matcher(segment);
    if (!range.matches()) {
      return null;
    }
    long offset = Long.parseLong(range.group(1)) - 1;
    return isPageSize(Long.parseLong(range.group(2)) - offset, offset)
        ? new Position(offset, true)
        : null;
  }

  /** Whether a list could have pages of this size, one of which starts at this offset. */
  static boolean isPageSize(long size, long offset) {
    return size > 0 && (size % 5 == 0 || size % 12 == 0) && offset % size == 0;
  }

  /** The place in a list that a parameter of a query names, if any. */
  private static @Nullable Position positionIn(String name, String value) {
    if (!isNumber(value)) {
      return null;
    }
    String plain = SEPARATOR.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    boolean page = PAGE_PARAMETER.matcher(plain).matches() && !PAGE_SIZE.matcher(plain).matches();
    return page || OFFSET_PARAMETER.matcher(plain).matches() ? position(plain, value, !page) : null;
  }

  private static @Nullable Position position(String name, String digits, boolean offset) {
    long number = Long.parseLong(digits);
    return name.equals("p") && number > MAX_P ? null : new Position(number, offset);
  }

  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  /** The words and numbers of a text. */
  static List<String> tokens(String text) {
    return TOKEN
        .matcher(text.toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .filter(OPTIONAL.asMatchPredicate().negate())
        .toList();
  }

  /** The number at the end of its path, if any. */
  @Nullable Long lastNumber() {
    String last = path.isEmpty() ? "" : path.get(path.size() - 1);
    return isNumber(last) ? Long.valueOf(last) : null;
  }

  /** The numbers in its path and its query, apart from the position. */
  LongStream numbers() {
    return Stream.concat(
            path.stream(), parameters.values().stream().flatMap(value -> tokens(value).stream()))
        .filter(UrlParts::isNumber)
        .mapToLong(Long::parseLong);
  }
}
