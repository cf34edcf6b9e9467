package dev.weir.learn.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A text, and the parts of it that are to be replaced. All positions are those of the old text. */
final class Splices {
  private record Splice(int start, int end, String text) {}

  private final String text;
  private final List<Splice> splices = new ArrayList<>();

  Splices(String text) {
    this.text = text;
  }

  void replace(int start, int end, String with) {
    splices.add(new Splice(start, end, with));
  }

  String result() {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    splices.sort(Comparator.comparingInt(Splice::start).thenComparingInt(Splice::end));
    for (Splice splice : splices) {
      result.append(text, copied, Math.max(copied, splice.start())).append(splice.text());
      copied = Math.max(copied, splice.end());
    }
    return result.append(text, copied, text.length()).toString();
  }

  String between(int from, int to) {
    return text.substring(from, to);
  }

  /** The text's own kind of line break, and as many spaces as lead up to this position. */
  String newLineAt(int position) {
    String before = between(lineStart(position), position);
    return lineBreak() + (before.isBlank() ? before : " ".repeat(before.length()));
  }

  String lineBreak() {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  boolean startsLine(int position) {
    return between(lineStart(position), position).isBlank();
  }

  int lineStart(int position) {
    return text.lastIndexOf('\n', position - 1) + 1;
  }

  /** Where the line break begins. */
  int lineEnd(int position) {
    int end = position;
    while (end < text.length() && text.charAt(end) != '\r' && text.charAt(end) != '\n') {
      end++;
    }
    return end;
  }

  /** Where the white space that ends at this position begins. */
  int spaceBefore(int position) {
    return between(0, position).stripTrailing().length();
  }

  /** Where the white space that begins at this position ends. */
  int spaceAfter(int position) {
    return text.length() - text.substring(position).stripLeading().length();
  }

  boolean has(char wanted, int position) {
    return position < text.length() && text.charAt(position) == wanted;
  }
}
