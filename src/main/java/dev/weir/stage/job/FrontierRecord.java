package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;

/** A record on the frontier topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface FrontierRecord permits Task, Cancel, Pause {
  StoredFormat<FrontierRecord> FORMAT = new StoredFormat<>(FrontierRecord.class, Version1::order);

  default byte[] toBytes() {
    return FORMAT.write(this);
  }

  /**
   * Reads a record. A task of which only the job can be read comes as a {@link DamagedTask}.
   *
   * @throws DamagedValueException if not even that can
   */
  static FrontierRecord of(byte[] bytes) {
    try {
      return FORMAT.read(bytes);
    } catch (DamagedValueException e) {
      JsonNode task = FORMAT.fields(bytes).valueStream().findFirst().orElseThrow(() -> e);
      return new DamagedTask(
          Job.FORMAT.read(task.path("job")),
          task.path("number").asLong(),
          UnexpectedFault.fault(e).getMessage());
    }
  }
}
