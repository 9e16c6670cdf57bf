package dev.mooring.internal.request;

import dev.mooring.internal.commit.BlockingCommits;
import dev.mooring.internal.commit.CommitPart;
import dev.mooring.internal.commit.Lane;
import dev.mooring.internal.commit.LaneRegistry;
import dev.mooring.internal.commit.StagedChange;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.files.FileIOs;
import dev.mooring.internal.files.TableFiles;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Metadata;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;

/** Takes the commits of a server's clients through the loop. */
public final class RequestedCommits {
  private final Environment env;
  private final StoreClient store;
  private final FileIOs fileIOs;
  private final LaneRegistry lanes;
  private final BlockingCommits commits;

  public RequestedCommits(
      Environment env,
      StoreClient store,
      FileIOs fileIOs,
      LaneRegistry lanes,
      BlockingCommits commits) {
    this.env = env;
    this.store = store;
    this.fileIOs = fileIOs;
    this.lanes = lanes;
    this.commits = commits;
  }

  /** The lane of what this is a version of. It remembers only while somebody holds it. */
  public Lane laneOf(TableIdentifier name, LoadedMetadata version) {
    return lanes.of(name, version);
  }

  /** The files of a table or view that exists. */
  public TableFiles filesOf(Lane lane) {
    // Maintenance keeps these files, and must not keep the metadata with them.
    FileIO io = store.io(lane.latest().pointer());
    return lane.files(() -> io);
  }

  /** Ends a staged create. */
  public LoadedMetadata create(CommitRequest request) {
    TableIdentifier name = request.name();
    TableMetadata first = request.newTable(env.newUuid().toString());
    NameChecks.checkNameIsFit(store, name, Kind.TABLE);
    Optional<LoadedMetadata> existing = store.load(name, Kind.TABLE, null);
    if (existing.isPresent()) {
      return existing
          .filter(found -> request.isIn(found.metadata()))
          .orElseThrow(
              () ->
                  new AlreadyExistsException("Requirement failed: table already exists: %s", name));
    }
    Lane lane = lanes.forNew(name, new Metadata.OfTable(first));
    FileIO io = fileIOs.forLocation(first.location(), store.raw().accessFor(name));
    return commits.commit(lane, base -> new StagedChange(base, List.of()), lane.files(() -> io));
  }

  /** Commits to one table or view, and returns a version that includes the request. */
  public LoadedMetadata commit(Lane lane, CommitRequest request) {
    return commit(Map.of(lane, request)).get(0);
  }

  /** Commits to several tables in one swap. The store must be able to. */
  public void commitAll(Map<Lane, CommitRequest> requests) {
    try {
      commit(requests);
    } catch (CommitFailedException conflict) {
      Set<Boolean> found =
          requests.entrySet().stream()
              .filter(each -> !each.getValue().snapshots().isEmpty())
              .map(each -> each.getValue().isIn(each.getKey().latest().metadata()))
              .collect(Collectors.toSet());
      if (!found.contains(true)) {
        throw conflict;
      }
      // The others may have expired since an earlier send, or never have been sent.
      if (found.contains(false)) {
        throw new CommitStateUnknownException(conflict);
      }
    }
  }

  private List<LoadedMetadata> commit(Map<Lane, CommitRequest> requests) {
    List<CommitPart> parts = new ArrayList<>();
    List<RequestedChange> changes = new ArrayList<>();
    requests.forEach(
        (lane, request) -> {
          Kind kind = lane.latest().metadata().kind();
          RequestedChange change = new RequestedChange(request, kind, requests.size() == 1);
          changes.add(change);
          parts.add(new CommitPart(lane, change, filesOf(lane)));
        });
    parts.sort(Comparator.comparing(part -> part.lane().name().toString()));
    try {
      return commits.commit(parts, versions -> {});
    } catch (RuntimeException failure) {
      // The engine has kept its own files then, and the client must keep those that it wrote.
      if (changes.stream().anyMatch(RequestedChange::mayHaveApplied)) {
        throw new CommitStateUnknownException(failure);
      }
      throw failure;
    }
  }
}
