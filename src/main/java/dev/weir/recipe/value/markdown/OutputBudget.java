package dev.weir.recipe.value.markdown;

import dev.weir.limit.HeapShare;

/**
 * Counts the characters of the Markdown against the page's memory, before they are made. Indents,
 * links around many blocks and the padding of tables can each make it far larger than its page.
 */
record OutputBudget(HeapShare heap) {
  /** A character may take two bytes, and a text is copied as it joins the block around it. */
  private static final int BYTES_PER_CHARACTER = 4;

  void reserve(long characters) {
    heap.addValue(BYTES_PER_CHARACTER * characters);
  }

  /** Puts {@code first} before the first line of a text, and {@code others} before the rest. */
  String indent(String text, String first, String others) {
    if (text.isEmpty()) {
      return "";
    }
    long added = first.length() + others.length() * text.chars().filter(c -> c == '\n').count();
    reserve(added);
    StringBuilder lines = new StringBuilder(Math.toIntExact(text.length() + added)).append(first);
    String beforeEmpty = others.strip();
    int start = 0;
    for (int end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      lines.append(text, start, end + 1);
      start = end + 1;
      lines.append(start == text.length() || text.charAt(start) == '\n' ? beforeEmpty : others);
    }
    return lines.append(text, start, text.length()).toString();
  }
}
