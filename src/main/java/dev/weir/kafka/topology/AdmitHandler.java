package dev.weir.kafka.topology;

import dev.weir.stage.admit.Admission;
import dev.weir.stage.job.Job;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.api.Record;

/** Checks each event, and sends its first tasks to their hosts' partitions. */
record AdmitHandler(Stage stage, Admission admission) implements Stage.Handler {
  @Override
  public boolean process(Record<byte[], byte[]> record, long offset) {
    List<Job.Header> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      headers.add(new Job.Header(header.key(), header.value()));
    }
    Admission.Decision decision =
        admission.admit(
            new Admission.Input(
                stage.partition(),
                offset,
                admission.position(stage.base() + offset),
                record.timestamp(),
                record.key(),
                record.value(),
                headers));
    String batch = decision.batch();
    if (batch != null) {
      decision.news().accept(stage.news.of(batch));
    }
    decision.records().forEach(stage::send);
    return decision.admitted();
  }
}
