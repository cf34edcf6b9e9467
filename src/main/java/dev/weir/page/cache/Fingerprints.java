package dev.weir.page.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Flag;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells secrets apart without giving them away. A plain hash would let whoever has the cache try
 * out passwords, so this is an HMAC whose key is kept outside the cache's folder. Thread-safe.
 */
final class Fingerprints {
  private static final Logger LOG = LoggerFactory.getLogger(Fingerprints.class);
  private static final String HMAC = "HmacSHA256";
  private static final int SHORTEST_KEY = 16;

  private final SecretKeySpec key;

  /** With a key that lasts only as long as the process. */
  Fingerprints() {
    key = new SecretKeySpec(randomKey(), HMAC);
  }

  /** Makes the file if it is missing. If that fails, the key lasts only as long as the process. */
  Fingerprints(Path file) {
    byte[] bytes = randomKey();
    try {
      if (!Files.exists(file)) {
        create(file.toAbsolutePath(), HexFormat.of().formatHex(bytes));
      }
      byte[] stored = Files.readAllBytes(file);
      if (stored.length < SHORTEST_KEY) {
        throw new IOException("it has fewer than " + SHORTEST_KEY + " bytes");
      }
      bytes = stored;
    } catch (IOException e) {
      LOG.warn(
          "The cache's key file {} cannot be used ({}), so the next start will not find pages that have credentials, cookies or a request body; name another with "
              + Flag.CACHE_KEY,
          file,
          e.toString());
    }
    key = new SecretKeySpec(bytes, HMAC);
  }

  private static byte[] randomKey() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return bytes;
  }

  /** A temporary file is its owner's alone, and the link fails if another process came first. */
  private static void create(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "key", null);
    try {
      Files.createLink(file, Files.writeString(draft, text));
    } catch (FileAlreadyExistsException e) {
      // Both processes then read that one.
    } finally {
      Files.delete(draft);
    }
  }

  String of(String secret) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(key);
      return HexFormat.of().formatHex(mac.doFinal(secret.getBytes(UTF_8)), 0, 16);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
