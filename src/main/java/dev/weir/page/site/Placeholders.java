package dev.weir.page.site;

import dev.weir.event.Fault;
import dev.weir.page.site.secret.Secret;
import dev.weir.url.Percent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills in each {@code ${NAME}} and {@code ${file:PATH}}. A doubled dollar sign keeps one as it is.
 * No message quotes a value.
 *
 * @param files gives a file's text, or throws an {@link IllegalArgumentException} that says why it
 *     cannot
 */
public record Placeholders(Map<String, String> environment, UnaryOperator<String> files) {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)\\}|file:([^}]+)\\})?");

  SettingValue fill(String template, String place) {
    return replace(template, place, (secret, at) -> secret);
  }

  /** For a proxy's URL, where a user name or a password may hold any character. */
  SettingValue fillUrl(String template, String place) {
    String literal =
        PLACEHOLDER.matcher(template).replaceAll(found -> " ".repeat(found.group().length()));
    int host = literal.lastIndexOf('@');
    // A colon stays, since one secret may be both the name and the password.
    return replace(
        template,
        place,
        (secret, at) -> at < host ? Percent.encode(secret).replace("%3A", ":") : secret);
  }

  /** {@code spelling} gives the text for each secret, by its place in the template. */
  SettingValue replace(
      String template, String place, BiFunction<String, Integer, String> spelling) {
    List<Secret> secrets = new ArrayList<>();
    String text =
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                found -> {
                  if (found.group().equals("$${")) {
                    return "\\${";
                  }
                  String secret = secret(found.group(1), found.group(2), place);
                  secrets.add(new Secret(place + " $" + secrets.size(), secret.strip()));
                  return Matcher.quoteReplacement(spelling.apply(secret, found.start()));
                });
    return new SettingValue(text, !secrets.isEmpty(), List.copyOf(secrets));
  }

  private String secret(@Nullable String variable, @Nullable String file, String place) {
    if (variable == null && file == null) {
      throw Fault.invalid(
          place, "write a secret as ${NAME} or ${file:PATH}, and a plain ${ as $${");
    }
    String text;
    try {
      text =
          variable != null
              ? environment.get(variable)
              : files.apply(Objects.requireNonNull(file).strip());
    } catch (IllegalArgumentException e) {
      throw Fault.invalid(place, String.valueOf(e.getMessage()));
    }
    if (text == null) {
      throw Fault.invalid(
          place, "the variable " + variable + " is not set; set it in Weir's environment");
    }
    // Editors and echo end a file with a line break, and so does a variable that was read from one.
    String secret = text.replaceFirst("[\\r\\n]+\\z", "");
    if (secret.isBlank()) {
      throw Fault.invalid(
          place,
          (variable != null ? "the variable " + variable : "the file " + file)
              + " is empty; put the secret in it");
    }
    return secret;
  }
}
