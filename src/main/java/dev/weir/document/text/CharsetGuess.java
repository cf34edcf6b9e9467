package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.charset.Charset;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;

/**
 * Guesses the charset of a page that declares none and is not UTF-8. The detector's model loads
 * with this class, so only when the first such page comes.
 */
final class CharsetGuess {
  /** On up to so many bytes beyond ASCII, the detector is wrong about every fifth time. */
  private static final int LITTLE_EVIDENCE = 8;

  private static final Charset WESTERN = Objects.requireNonNull(Charsets.inBrowsers("latin1"));
  private static final Pattern REPEATED_SIGN = Pattern.compile("([•·–—…»«])\\1++");
  private static final Pattern TWO_OR_RARE =
      Pattern.compile("\\P{ASCII}{2}|[‚ƒˆ‰‹‡˜Ÿ\\x80-\\x9F\\uFFFD]");

  /** Accents that stand side by side within German, Portuguese, French and Nordic words. */
  private static final Pattern USUAL_PAIR =
      Pattern.compile("(?<=[A-Za-z])(?:[äöü]ß|ç[ãõ]|éé|ää|öö)");

  /** However many of these a text has, they say nothing for another charset's letters. */
  private static final String SIGNS = "®©™°£€§";

  private static final Pattern THREE = Pattern.compile("\\P{ASCII}{3}");
  private static final MojibusterEncodingDetector DETECTOR =
      Uncheck.get(MojibusterEncodingDetector::new);

  private CharsetGuess() {}

  static Charset of(byte[] body) {
    Charset guess =
        DETECTOR.detect(body).stream()
            // Java's own name for Korean is x-windows-949.
            .flatMap(
                one ->
                    Stream.of(one.getCharset().name(), one.getCharset().name().replace("x-", "")))
            .map(Charsets::inBrowsers)
            .filter(one -> one != null && mostlyDecodes(body, one))
            .findFirst()
            .orElse(WESTERN);
    return ifBorneOut(guess, body);
  }

  /**
   * With little evidence, a page is read as a browser does by default. If that reading is unlikely
   * too, it is ASCII, so that a value with one of the other bytes becomes a problem.
   */
  private static Charset ifBorneOut(Charset guess, byte[] body) {
    String asWestern = new String(body, WESTERN);
    if (asWestern.chars().allMatch(c -> c <= 127 || SIGNS.indexOf(c) >= 0)
        && !TWO_OR_RARE.matcher(asWestern).find()
        && !guess.name().startsWith("UTF")) {
      return WESTERN;
    } else if (asWestern.chars().filter(c -> c > 127).limit(LITTLE_EVIDENCE + 1).count()
        > LITTLE_EVIDENCE) {
      return guess;
    }
    // No-break spaces and a row of one sign say nothing about the script.
    String text = REPEATED_SIGN.matcher(asWestern.replace('\u00A0', ' ')).replaceAll("$1");
    String single = USUAL_PAIR.matcher(text).replaceAll("");
    if (single.length() < text.length() && !TWO_OR_RARE.matcher(single).find()) {
      return WESTERN;
    }
    boolean wide = !guess.canEncode() || guess.newEncoder().maxBytesPerChar() > 1;
    // Western text has its accents and signs one or two at a time, and other scripts do not.
    boolean western =
        wide
            ? !TWO_OR_RARE.matcher(text).find()
            : !THREE.matcher(text).find() && new String(body, guess).equals(asWestern);
    return western ? WESTERN : US_ASCII;
  }

  /**
   * On a short page, the detector may choose a charset in which its one odd byte is half a
   * character.
   */
  private static boolean mostlyDecodes(byte[] body, Charset charset) {
    String text = Damage.decode(body, 0, body.length, charset);
    return 10 * text.chars().filter(c -> c == Damage.UNDECODED).count()
        <= text.chars().filter(c -> c > 127).count();
  }
}
