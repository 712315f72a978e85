package dev.tapsight.apps;

import android.database.DataSetObserver;
import android.view.View;
import android.view.ViewGroup;
import android.widget.BaseAdapter;
import android.widget.ListView;
import androidx.recyclerview.widget.LinearLayoutManager;
import androidx.recyclerview.widget.RecyclerView;

/** Shows an adapter's rows in a ListView or in a RecyclerView, by the app's toolkit. */
final class Lists {
  private Lists() {}

  static ViewGroup of(App app, BaseAdapter rows) {
    if ("recycler".equals(app.toolkit)) {
      RecyclerView list = new RecyclerView(app);
      list.setLayoutManager(new LinearLayoutManager(app));
      list.setAdapter(adapted(rows));
      return list;
    }
    ListView list = new ListView(app);
    list.setDivider(null);
    list.setAdapter(rows);
    return list;
  }

  static int firstRow(ViewGroup list) {
    if (list instanceof RecyclerView recycler) {
      return Math.max(0, recycler.getChildLayoutPosition(list.getChildAt(0)));
    }
    return ((ListView) list).getFirstVisiblePosition();
  }

  static RecyclerView.Adapter<RecyclerView.ViewHolder> adapted(BaseAdapter rows) {
    RecyclerView.Adapter<RecyclerView.ViewHolder> adapter = new RecyclerView.Adapter<>() {
      @Override
      public RecyclerView.ViewHolder onCreateViewHolder(ViewGroup parent, int type) {
        View row = rows.getView(0, null, parent);
        row.setLayoutParams(
            new RecyclerView.LayoutParams(-1, row.getLayoutParams() == null ? -2 : row.getLayoutParams().height));
        return new RecyclerView.ViewHolder(row) {};
      }

      @Override
      public void onBindViewHolder(RecyclerView.ViewHolder holder, int position) {
        rows.getView(position, holder.itemView, null);
      }

      @Override
      public int getItemCount() {
        return rows.getCount();
      }
    };
    rows.registerDataSetObserver(new DataSetObserver() {
      @Override
      public void onChanged() {
        adapter.notifyDataSetChanged();
      }
    });
    return adapter;
  }
}
