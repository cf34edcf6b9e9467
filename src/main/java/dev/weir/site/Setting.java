package dev.weir.site;

import java.util.List;

/**
 * A text from the sites file, with its placeholders filled in.
 *
 * @param secrets what was filled in
 */
public record Setting(String text, List<String> secrets) {
  public boolean isSecret() {
    return !secrets.isEmpty();
  }

  /** Leaves out the text, which may be a credential even if it was typed into the file. */
  @Override
  public String toString() {
    return "(hidden)";
  }
}
