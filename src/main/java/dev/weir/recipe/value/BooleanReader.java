package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads true or false, and refuses every word that could mean something else. */
public final class BooleanReader {
  /** In any case. A tick box reads as [x] or [ ], and schema.org names its two values by URL. */
  private static final Pattern WORDS =
      Pattern.compile(
          "(?i)_(?:(true|yes|1|\\[x]|@true)|false|no|0|\\[ ]|@false)_"
              .replace("@", "https?://schema\\.org/")
              .replace("_", "[\\s\\p{Zs}\\p{Cf}]*+"));

  private BooleanReader() {}

  public static Draft read(String text) {
    Matcher word = WORDS.matcher(text);
    return word.matches()
        ? new Draft.Known(BooleanNode.valueOf(word.group(1) != null))
        : new Draft.Broken(
            Reason.EXTRACT_ERROR,
            "'%s' is not true, false, yes, no, 1 or 0; cut the word out with regex, or test the text with an XPath such as contains(., 'InStock')"
                .formatted(UserObject.shorten(text)));
  }
}
