package dev.weir.stage.join;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a join's rows. The one stream thread sets a join's pace, so the thread that
 * reads a row encodes it, unless the row still waits for other pages.
 */
public final class JoinRows {
  private static final int LONGEST_PLAIN_KEY = 64;

  static final StoredFormat<Result> MAIN = new StoredFormat<>(Result.class, Version1::mainRow);
  static final StoredFormat<Joined> JOINED = new StoredFormat<>(Joined.class, Version1::joinedRow);

  /** A row of any file but the main one. */
  record Joined(int file, JsonNode value, List<Problem> problems) {}

  private JoinRows() {}

  /** A row of one of these files, ready for {@link Join#add}. */
  public static Note.JoinRow of(List<Job.JoinFile> files, int file, Result row) {
    return file == 0
        ? new Note.JoinRow(null, MAIN.write(row))
        : new Note.JoinRow(
            key(files.get(file), row.value()),
            JOINED.write(new Joined(file, row.value(), row.problems())));
  }

  /** The join key as text, in a form that is no other key's prefix; null matches nothing. */
  static byte @Nullable [] key(Job.JoinFile file, JsonNode value) {
    JsonNode field = value.get(file.key());
    if (field == null || field.isNull()) {
      return null;
    }
    String text = field.isValueNode() ? field.asText() : field.toString();
    byte[] plain = text.getBytes(StandardCharsets.UTF_8);
    boolean fits = plain.length <= LONGEST_PLAIN_KEY;
    byte[] name = fits ? plain : JobKeys.digest(text);
    return ByteBuffer.allocate(1 + name.length)
        .put((byte) (fits ? plain.length : LONGEST_PLAIN_KEY + 1))
        .put(name)
        .array();
  }
}
