package dev.tapsight.jvm.system;

import android.app.IServiceConnection;
import android.app.job.IJobCallback;
import android.app.job.IJobScheduler;
import android.app.job.IJobService;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobWorkItem;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.os.IBinder;
import android.os.RemoteException;
import dev.tapsight.jvm.MainThread;
import dev.tapsight.jvm.net.Connectivity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs each job once its delay has passed and it has the network that it needs. The device is always charging. */
final class Jobs extends IJobScheduler.Default {
  private static final long NETWORK_POLL_MILLIS = 250;

  /** By namespace and id. */
  private final Map<List<Object>, Job> jobs = new ConcurrentHashMap<>();

  private final class Job extends IJobCallback.Default {
    final String namespace;
    final JobInfo info;
    final Queue<JobWorkItem> work = new ConcurrentLinkedQueue<>();
    private final IServiceConnection connection = new IServiceConnection.Default() {
      @Override
      public void connected(ComponentName name, IBinder service, boolean dead) throws RemoteException {
        IJobService.Stub.asInterface(service).startJob(new JobParameters(Phone.binderOf(Job.this, IJobCallback.class),
            namespace, info.getId(), info.getExtras(), info.getTransientExtras(), null, 0, false, info.isExpedited(),
            false, null, null, Connectivity.network()));
      }
    };

    Job(String namespace, JobInfo info) {
      this.namespace = namespace;
      this.info = info;
    }

    void startAfter(long delay) {
      MainThread.postDelayed(() -> {
        if (jobs.get(keyOf(namespace, info.getId())) != this) {
          return;
        }
        if (info.getRequiredNetwork() != null && !Phone.CONDITIONS.isOnline()) {
          startAfter(NETWORK_POLL_MILLIS);
        } else {
          Phone.SERVICES.bind(new Intent().setComponent(info.getService()), connection, Context.BIND_AUTO_CREATE);
        }
      }, delay);
    }

    @Override
    public void acknowledgeStartMessage(int id, boolean goesOn) {
      if (!goesOn) {
        jobFinished(id, false);
      }
    }

    @Override
    public JobWorkItem dequeueWork(int id) {
      JobWorkItem item = work.poll();
      if (item == null) {
        jobFinished(id, false);
      }
      return item;
    }

    @Override
    public boolean completeWork(int id, int workId) {
      return true;
    }

    @Override
    public void jobFinished(int id, boolean retries) {
      Phone.SERVICES.unbind(connection);
      if (retries || info.isPeriodic()) {
        startAfter(retries ? info.getInitialBackoffMillis() : info.getIntervalMillis());
      } else {
        jobs.remove(keyOf(namespace, id), this);
      }
    }
  }

  @Override
  public int schedule(String namespace, JobInfo info) {
    Job job = new Job(namespace, info);
    jobs.put(keyOf(namespace, info.getId()), job);
    if (!info.isRequireDeviceIdle() && info.getTriggerContentUris() == null) {
      job.startAfter(info.getMinLatencyMillis());
    }
    return JobScheduler.RESULT_SUCCESS;
  }

  @Override
  public int enqueue(String namespace, JobInfo info, JobWorkItem item) {
    Job job = new Job(namespace, info);
    Job known = jobs.putIfAbsent(keyOf(namespace, info.getId()), job);
    (known == null ? job : known).work.add(item);
    if (known == null) {
      job.startAfter(info.getMinLatencyMillis());
    }
    return JobScheduler.RESULT_SUCCESS;
  }

  @Override
  public void cancel(String namespace, int id) {
    jobs.remove(keyOf(namespace, id));
  }

  @Override
  public void cancelAll() {
    jobs.clear();
  }

  @Override
  public JobInfo getPendingJob(String namespace, int id) {
    Job job = jobs.get(keyOf(namespace, id));
    return job == null ? null : job.info;
  }

  @Override
  public ParceledListSlice<JobInfo> getAllPendingJobsInNamespace(String namespace) {
    return new ParceledListSlice<>(new ArrayList<>(
        jobs.values().stream().filter(job -> Objects.equals(job.namespace, namespace)).map(job -> job.info).toList()));
  }

  @Override
  public Map<String, ParceledListSlice<JobInfo>> getAllPendingJobs() {
    Map<String, ParceledListSlice<JobInfo>> all = new HashMap<>();
    jobs.values().forEach(job -> all.computeIfAbsent(job.namespace, this::getAllPendingJobsInNamespace));
    return all;
  }

  private static List<Object> keyOf(String namespace, int id) {
    return Arrays.asList(namespace, id);
  }
}
