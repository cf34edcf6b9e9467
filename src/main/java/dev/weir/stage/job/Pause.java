package dev.weir.stage.job;

import com.fasterxml.jackson.annotation.JsonTypeName;

/**
 * Holds back the pages of an id or of a host, or lets them go on.
 *
 * @param subject the id or, with {@code ofHost}, the host's name
 * @param on false to resume
 */
@JsonTypeName("pause")
public record Pause(String subject, boolean ofHost, boolean on) implements FrontierRecord {}
