package dev.weir.document.text;

import dev.weir.limit.Deadline;
import dev.weir.limit.DeadlineText;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mends the slips that published feeds have, before a strict parser reads them. A bare {@code &} or
 * {@code <} is escaped, a character that XML forbids becomes a {@link Damage} mark, and what a web
 * server has appended after the root element is dropped. It changes no sound document, and adds no
 * tag, so a file that is cut short still fails.
 */
public final class XmlRepair extends Reader {
  private static final int LONGEST_NAME = 256;
  private static final int LONGEST_APPENDIX = 1 << 20;

  /** The characters before {@link #at} that stay in the buffer, to see what a bracket closes. */
  private static final int HISTORY = 2;

  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?:#0*(?<decimal>\\d+)|#x0*(?<hex>\\p{XDigit}+)|[\\p{L}_:][\\p{L}\\p{N}_:.-]*);");

  /** Trackers and PHP's warnings. Any other tag may be data, which must not be dropped. */
  private static final Pattern APPENDIX =
      Pattern.compile(
          "(?is)(?:[^<]++|<!--.*?-->|<(script|style)\\b.*?</\\1>|<(?:br|img|link|meta)\\b|<[^\\w/?]"
              + "|</?(?:html|head|body|noscript|iframe|div|span|pre|font|center|h[1-6]|strong|a|b|p)(?=[\\s>]))*+");

  /** What a server prints before the declaration, which must come first. */
  private static final Pattern PREFACE =
      Pattern.compile("(?is)(?:[^<]++|<!--.*?-->|</?(?:br|b|pre|font)\\b[^<>]*+>)*+(?=<\\?xml\\s)");

  private enum Place {
    TEXT(""),
    START_TAG(""),
    END_TAG(""),
    DECLARATION(""),
    COMMENT("--"),
    CDATA("]]"),
    INSTRUCTION("?");

    /** What stands before the bracket that ends it, where markup means nothing within it. */
    private final String closer;

    Place(String closer) {
      this.closer = closer;
    }
  }

  private final Reader in;
  private final char[] buffer = new char[8192];
  private int at = HISTORY;
  private int end = HISTORY;

  /** Goes out before anything more is read. */
  private CharBuffer pending = CharBuffer.allocate(0);

  private Place place = Place.TEXT;
  private char quote;
  private int depth;
  private String root = "";

  public XmlRepair(Reader in) {
    this.in = in;
  }

  /**
   * Where the document starts in its first kilobyte: after any blank lines, comments or warnings
   * before {@code <?xml}.
   */
  static int startOf(String head) {
    Matcher preface = PREFACE.matcher(head);
    return preface.lookingAt() ? preface.end() : 0;
  }

  /** Goes to the document's start, and returns how many lines it has skipped. */
  public int skipPreface() throws IOException {
    peek(0);
    int start = startOf(new String(buffer, at, Math.min(1024, end - at)));
    int lines = 0;
    for (; start-- > 0 || isSpace(peek(0)); at++) {
      lines += buffer[at] == '\n' ? 1 : 0;
    }
    return lines;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int done = 0;
    // It waits for more input only while it has nothing to give, so items leave as they arrive.
    while (done < length && (pending.hasRemaining() || at < end || (done == 0 && peek(0) >= 0))) {
      if (pending.hasRemaining()) {
        into[offset + done++] = pending.get();
        continue;
      }
      int plain = at;
      int most = isAfterRoot() ? at : Math.min(end, at + length - done);
      while (plain < most && isPlain(buffer[plain])) {
        plain++;
      }
      System.arraycopy(buffer, at, into, offset + done, plain - at);
      done += plain - at;
      at = plain;
      if (at < end && done < length) {
        into[offset + done++] = mend(buffer[at++]);
      }
    }
    return done == 0 && length > 0 ? -1 : done;
  }

  private static boolean isPlain(char c) {
    return c > '>'
        ? c != '[' && c < '\uFFFE'
        : c >= ' ' && c != '<' && c != '>' && c != '&' && c != '"' && c != '\'';
  }

  private boolean isAfterRoot() {
    return depth == 0 && place == Place.TEXT && !root.isEmpty();
  }

  /**
   * Gives what to send for the character that was just taken; more may follow in {@link #pending}.
   */
  private char mend(char c) throws IOException {
    boolean inValue = place == Place.TEXT ? depth > 0 : place == Place.START_TAG && quote != 0;
    if (isAfterRoot() && !isSpace(c) && !(c == '<' && (peek(0) == '?' || follows("!--")))) {
      return dropAppendix(c);
    } else if (!isAllowed(c) && !Character.isSurrogate(c)) {
      return inValue || !place.closer.isEmpty() ? Damage.FORBIDDEN : ' ';
    } else if (!place.closer.isEmpty()) {
      place = c == '>' && closes(place.closer) ? Place.TEXT : place;
    } else if (inValue && c == '&') {
      return reference();
    } else if (inValue && c == '<' && (quote != 0 || !startsMarkup(peek(0)))) {
      return escape("lt;");
    } else if (place != Place.TEXT) {
      inTag(c);
    } else if (c == '<') {
      open();
    } else if (inValue && c == '>' && closes(Place.CDATA.closer)) {
      return escape("gt;");
    }
    return c;
  }

  private void open() throws IOException {
    if (pass("!--")) {
      place = Place.COMMENT;
    } else if (pass("![CDATA[")) {
      place = Place.CDATA;
    } else if (pass("?")) {
      place = Place.INSTRUCTION;
    } else {
      place = peek(0) == '/' ? Place.END_TAG : peek(0) == '!' ? Place.DECLARATION : Place.START_TAG;
      root = place == Place.START_TAG && root.isEmpty() ? word() : root;
    }
  }

  private void inTag(char c) {
    if (quote != 0) {
      quote = c == quote ? 0 : quote;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '>' || (c == '[' && place == Place.DECLARATION)) {
      depth += place == Place.END_TAG ? -1 : place == Place.START_TAG && !closes("/") ? 1 : 0;
      place = Place.TEXT;
    }
  }

  private char reference() throws IOException {
    if (follows("amp;") || follows("lt;") || follows("gt;") || follows("quot;")) {
      return '&';
    }
    String word = word();
    Matcher reference = REFERENCE.matcher(word + (peek(word.length()) == ';' ? ";" : ""));
    if (!reference.matches()) {
      return escape("amp;");
    }
    String hex = reference.group("hex");
    String digits = hex != null ? hex : reference.group("decimal");
    if (digits == null
        || (digits.length() < 8 && isAllowed(Integer.parseInt(digits, hex != null ? 16 : 10)))) {
      return '&';
    }
    at += word.length() + 1;
    return Damage.FORBIDDEN;
  }

  private char escape(String entity) {
    pending = CharBuffer.wrap(entity);
    return '&';
  }

  /** Drops the rest of the input, or else hands it on for the parser to refuse. */
  private char dropAppendix(char first) throws IOException {
    StringBuilder rest = new StringBuilder().append(first);
    for (; rest.length() <= LONGEST_APPENDIX && peek(0) >= 0; at = end) {
      rest.append(buffer, at, end - at);
    }
    if (peek(0) < 0
        && APPENDIX.matcher(new DeadlineText(rest.toString(), Deadline.current())).matches()
        && rest.indexOf("<" + root) < 0
        && rest.indexOf("</" + root) < 0) {
      return ' ';
    }
    pending = CharBuffer.wrap(rest, 1, rest.length());
    return first;
  }

  /** The name or number that comes next. It is not taken. */
  private String word() throws IOException {
    int length = 0;
    while (length < LONGEST_NAME && peek(length) > ' ' && "<>&;/=\"'".indexOf(peek(length)) < 0) {
      length++;
    }
    return new String(buffer, at, length);
  }

  /** Sends the rest of an opening delimiter, if it comes next, so that it cannot also close. */
  private boolean pass(String opener) throws IOException {
    if (!follows(opener)) {
      return false;
    }
    at += opener.length();
    pending = CharBuffer.wrap(opener);
    buffer[at - 1] = ' ';
    return true;
  }

  private boolean follows(String text) throws IOException {
    for (int i = 0; i < text.length(); i++) {
      if (peek(i) != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Whether this text stands before the bracket that was just taken. */
  private boolean closes(String text) {
    return buffer[at - 2] == text.charAt(text.length() - 1)
        && (text.length() == 1 || buffer[at - 3] == text.charAt(0));
  }

  /** The character so many places ahead, or -1 past the end. */
  private int peek(int ahead) throws IOException {
    while (at + ahead >= end) {
      System.arraycopy(buffer, at - HISTORY, buffer, 0, end - at + HISTORY);
      end -= at - HISTORY;
      at = HISTORY;
      int read = in.read(buffer, end, buffer.length - end);
      if (read < 0) {
        return -1;
      }
      end += read;
    }
    return buffer[at + ahead];
  }

  private static boolean startsMarkup(int c) {
    return c < 0 || c > 127 || Character.isLetter(c) || "/!?_:".indexOf(c) >= 0;
  }

  private static boolean isSpace(int c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
  }

  private static boolean isAllowed(int c) {
    return c < ' '
        ? isSpace(c)
        : c < 0xD800
            || (c >= 0xE000 && c < 0xFFFE)
            || (c > 0xFFFF && c <= Character.MAX_CODE_POINT);
  }

  @Override
  public void close() {}
}
