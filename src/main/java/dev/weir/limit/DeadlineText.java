package dev.weir.limit;

/** Input for a regex. Each read ticks the deadline, which ends runaway backtracking. */
public record DeadlineText(String text, Deadline deadline) implements CharSequence {
  @Override
  public int length() {
    deadline.tick();
    return text.length();
  }

  @Override
  public char charAt(int index) {
    deadline.tick();
    return text.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
