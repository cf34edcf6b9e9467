package dev.weir.recipe.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * Gives a field a name that Avro allows. The name depends on nothing but the field's own, so that
 * it stays the same when other fields come and go. Part of the stored format of {@link AvroRows}.
 */
final class AvroNames {
  private static final Pattern ALLOWED = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** Only these accents are dropped, since each Java knows more of Unicode than the last. */
  private static final Pattern ACCENTED = Pattern.compile("[\\u00C0-\\u024F\\u1E00-\\u1EFF]");

  private AvroNames() {}

  /**
   * The name itself if Avro allows it. Otherwise its Latin letters and digits, and then a checksum
   * that tells {@code unit price} from {@code unit-price}.
   */
  static String of(String name) {
    if (ALLOWED.matcher(name).matches()) {
      return name;
    }
    String stem =
        ACCENTED
            .matcher(name)
            .replaceAll(letter -> Normalizer.normalize(letter.group(), Normalizer.Form.NFD))
            .replaceAll("[\\u0300-\\u036F]", "")
            .replaceAll("[^A-Za-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    if (!ALLOWED.matcher(stem).matches()) {
      stem = stem.isEmpty() ? "field" : "field_" + stem;
    }
    CRC32 checksum = new CRC32();
    checksum.update(name.getBytes(UTF_8));
    return stem + "_" + "%08x".formatted(checksum.getValue());
  }
}
