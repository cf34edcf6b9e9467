package dev.weir.document.partial;

import java.util.Locale;

/**
 * What a start tag must be like for a step of a selector to match its element. It must pass all
 * that the step matches or counts, and may pass more. Case does not matter.
 *
 * @param name the element's name, or {@code *}
 * @param attribute one that the element must have, or empty
 * @param text stands somewhere in that attribute's value
 */
public record ElementTest(String name, String attribute, String text) {
  public static final String ANY_NAME = "*";

  /** Passes every node that can hold others, the document too. */
  public static final ElementTest ANY = named(ANY_NAME);

  /** Keeps the search for the text linear. */
  private static final int LONGEST_TEXT = 32;

  /** Tags are compared as bytes, so a name that is not ASCII tests nothing. */
  public ElementTest {
    name = isAscii(name) ? name.toLowerCase(Locale.ROOT) : ANY_NAME;
    attribute = isAscii(attribute) ? attribute.toLowerCase(Locale.ROOT) : "";
    text = text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toLowerCase(Locale.ROOT);
  }

  public static ElementTest named(String name) {
    return new ElementTest(name, "", "");
  }

  public static boolean isAscii(String name) {
    return name.chars().allMatch(c -> c < 128);
  }

  boolean passesAll() {
    return name.equals(ANY_NAME) && attribute.isEmpty();
  }
}
