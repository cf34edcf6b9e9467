package dev.weir.input.settings;

import dev.weir.document.text.PastedText;
import dev.weir.input.InputException;
import dev.weir.input.TextFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Reads a Java properties file, such as Kafka's client settings. No message quotes a value. */
public final class PropertiesFile {
  private PropertiesFile() {}

  /** Throws {@link InputException}. */
  public static Map<String, String> read(Path file) {
    Properties properties = new Properties();
    try (InputStream bytes = new FileInputStream(file.toFile())) {
      properties.load(new TextFile(bytes, file.toString()));
    } catch (IOException e) {
      throw InputException.of(file.toString(), e);
    } catch (IllegalArgumentException e) {
      throw new InputException(file + ": a backslash starts an escape here; write it twice");
    }
    Map<String, String> settings = new HashMap<>();
    properties.forEach(
        (key, value) -> settings.put(key.toString(), PastedText.trim(value.toString())));
    return settings;
  }
}
