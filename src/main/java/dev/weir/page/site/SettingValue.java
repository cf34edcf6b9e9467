package dev.weir.page.site;

import dev.weir.page.site.secret.Secret;
import java.util.List;
import java.util.stream.Stream;

/**
 * A text from the sites file, with its placeholders filled in.
 *
 * @param isSecret it goes only to its own hosts, and only over HTTPS
 * @param secrets the parts of it to look for in what the site answers
 */
public record SettingValue(String text, boolean isSecret, List<Secret> secrets) {
  /** This text as a header's value, which is secret whether it was filled in or typed. */
  SettingValue asHeader(String place, String name) {
    String value = text.strip();
    return new SettingValue(
        value,
        isSecret || Secret.isInHeader(name, value),
        Stream.concat(secrets.stream(), Secret.inHeader(place, name, value).stream()).toList());
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "(hidden)";
  }
}
