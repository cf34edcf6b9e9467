package dev.weir.document.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Decodes text, and marks each place in it that could not be read. The marks are Unicode
 * noncharacters, which no real text holds. They pass through parsers and selectors, so that only
 * the values that contain one are lost. U+FFFD would not do, because sound pages contain it too.
 */
public final class Damage {
  /** Stands for bytes that the charset does not have. */
  public static final char UNDECODED = '\uFDD0';

  /** Stands for a character that XML forbids. */
  static final char FORBIDDEN = '\uFDD1';

  /** Stands for an XML entity that nothing declares. */
  public static final char UNDECLARED = '\uFDD2';

  /** Stands for the value of a workbook's formula that was never computed. */
  public static final char UNCOMPUTED = '\uFDD3';

  private static final int QUOTED = 30;

  private Damage() {}

  public static CharsetDecoder decoder(Charset charset) {
    return charset
        .newDecoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .onUnmappableCharacter(CodingErrorAction.REPLACE)
        .replaceWith(String.valueOf(UNDECODED));
  }

  /** The text between two places. */
  public static String decode(byte[] bytes, int start, int end, Charset charset) {
    String text = new String(bytes, start, end - start, charset);
    if (text.indexOf('\uFFFD') < 0) {
      return text;
    }
    return Uncheck.get(() -> decoder(charset).decode(ByteBuffer.wrap(bytes, start, end - start)))
        .toString();
  }

  /** Why a value cannot be trusted, or null if it is sound. */
  public static @Nullable String in(JsonNode value, Supplier<Charset> charset) {
    String damage = value.isTextual() ? in(value.textValue(), charset) : null;
    for (Iterator<String> names = value.fieldNames(); damage == null && names.hasNext(); ) {
      damage = in(names.next(), charset);
    }
    for (Iterator<JsonNode> members = value.iterator(); damage == null && members.hasNext(); ) {
      damage = in(members.next(), charset);
    }
    return damage;
  }

  /**
   * Why a part that was cut out of a text cannot be trusted, or null. A mark right beside it may
   * have ended it too soon, and any mark may be why there is no part.
   */
  public static @Nullable String around(
      @Nullable String part, String whole, Supplier<Charset> charset) {
    String damage = in(whole, charset);
    if (damage == null || part == null) {
      return damage;
    }
    for (char mark = UNDECODED; mark <= UNCOMPUTED; mark++) {
      if (whole.contains(part + mark) || whole.contains(mark + part)) {
        return damage;
      }
    }
    return in(part, charset);
  }

  /** Why a text cannot be trusted, or null if it is sound. */
  public static @Nullable String in(String text, Supplier<Charset> charset) {
    for (char mark = UNDECODED; mark <= UNCOMPUTED; mark++) {
      int at = text.indexOf(mark);
      if (at >= 0) {
        return quote(text, at)
            + switch (mark) {
              case UNDECODED ->
                  " has bytes that are not "
                      + charset.get().name()
                      + "; if the page is in another charset, set charset";
              case UNCOMPUTED ->
                  " is a formula whose value the workbook does not hold; open and save it in a spreadsheet program";
              case FORBIDDEN -> " has a character that XML forbids";
              default -> " has an entity that the XML does not declare";
            };
      }
    }
    return null;
  }

  private static String quote(String text, int at) {
    String around = text.substring(Math.max(0, at - QUOTED), Math.min(text.length(), at + QUOTED));
    return "the text '" + around.replaceAll("[\\p{Cc}\\p{Cs}\\p{Cn}]", "?") + "'";
  }
}
