package dev.mooring.internal.request;
import org.apache.iceberg.TableMetadata;
import java.util.Comparator;
import java.util.ArrayList;
import org.apache.iceberg.exceptions.CommitFailedException;
import dev.mooring.internal.commit.StagedChange;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import dev.mooring.spi.Metadata;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.StoreClient;
import org.apache.iceberg.exceptions.NoSuchTableException;
import dev.mooring.internal.commit.Lane;
import dev.mooring.spi.Kind;
import dev.mooring.internal.commit.CommitPart;
import dev.mooring.internal.files.TableFiles;
import java.util.List;
import dev.mooring.internal.store.LoadedMetadata;
import dev.mooring.internal.commit.LaneRegistry;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.catalog.TableIdentifier;
import dev.mooring.internal.env.Environment;
import dev.mooring.internal.commit.BlockingCommits;
import java.util.Optional;
import dev.mooring.internal.files.FileIOs;
import java.util.Map;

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
      // An earlier send was atomic too, so one table's snapshot is proof for all.
      if (requests.entrySet().stream()
          .noneMatch(each -> each.getValue().isIn(each.getKey().latest().metadata()))) {
        throw conflict;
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
    } catch (NoSuchTableException gone) {
      // A backend that retries inside may have applied the swap just before a rename. The engine
      // keeps its own files then, and the client must keep those that it wrote.
      if (changes.stream().allMatch(RequestedChange::wasStaged)) {
        throw new CommitStateUnknownException(gone);
      }
      throw gone;
    }
  }
}
