package dev.weir.learn.next;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The words of pagers in many languages, which {@code words.txt} lists by kind. */
final class Vocabulary {
  /** What a word or a phrase says. {@code words.txt} has examples of each. */
  enum Kind {
    NEXT,
    OLDER,
    MORE,
    PREVIOUS,
    END,
    PAGE,
    BATCH,
    SINGLE,
    FILLER,
    UNKNOWN
  }

  private static final String UNSPACED =
      "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}ー\\p{IsHangul}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}";

  /** A word, or one letter of a script that may write its words with no space between them. */
  private static final Pattern UNIT =
      Pattern.compile("[" + UNSPACED + "]|[\\p{L}&&[^" + UNSPACED + "]]++");

  private static final Pattern MARK = Pattern.compile("\\p{M}");
  private static final Map<List<String>, Kind> PHRASES = read();
  private static final int LONGEST =
      PHRASES.keySet().stream().mapToInt(List::size).max().orElseThrow();

  private Vocabulary() {}

  /** The kinds of the words in a short text. Digits and signs are no words. */
  static Set<Kind> kindsIn(String text) {
    List<String> units = units(text);
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    int start = 0;
    while (start < units.size()) {
      int end = Math.min(units.size(), start + LONGEST);
      while (end > start + 1 && !PHRASES.containsKey(units.subList(start, end))) {
        end--;
      }
      kinds.add(PHRASES.getOrDefault(units.subList(start, end), Kind.UNKNOWN));
      start = end;
    }
    return kinds;
  }

  private static List<String> units(String text) {
    String bare = MARK.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    // Composing again joins the letters of a Korean syllable.
    String plain = Normalizer.normalize(bare, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    return UNIT.matcher(plain).results().map(MatchResult::group).toList();
  }

  private static Map<List<String>, Kind> read() {
    Map<List<String>, Kind> phrases = new HashMap<>();
    try (InputStream in = requireNonNull(Vocabulary.class.getResourceAsStream("words.txt"))) {
      Kind kind = Kind.UNKNOWN;
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("[")) {
          kind = Kind.valueOf(line.substring(1, line.indexOf(']')));
        } else if (!line.isBlank() && !line.startsWith("#")) {
          for (String phrase : line.split(",", -1)) {
            phrases.putIfAbsent(units(phrase), kind);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return phrases;
  }
}
