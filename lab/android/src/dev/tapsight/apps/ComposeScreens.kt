@file:OptIn(ExperimentalFoundationApi::class, ExperimentalMaterial3Api::class)

package dev.tapsight.apps

import androidx.activity.compose.BackHandler
import androidx.compose.animation.core.animateDpAsState
import androidx.compose.foundation.*
import androidx.compose.foundation.gestures.*
import androidx.compose.foundation.layout.*
import androidx.compose.foundation.lazy.*
import androidx.compose.foundation.pager.*
import androidx.compose.foundation.selection.toggleable
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.*
import androidx.compose.material3.*
import androidx.compose.runtime.*
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.graphics.painter.ColorPainter
import androidx.compose.ui.semantics.*
import androidx.compose.ui.text.input.*
import androidx.compose.ui.unit.dp

private val TABS =
    mapOf(
        "Home" to Icons.Default.Home,
        "Notifications" to Icons.Default.Notifications,
        "Settings" to Icons.Default.Settings,
    )

@Composable
fun ComposePerch.Screens() {
    Scaffold(
        Modifier.padding(top = App.STATUS_BAR.dp),
        topBar = { TopBar() },
        bottomBar = {
            if (screen != "Viewer" && screen != "Edit profile") {
                NavigationBar(Modifier.height(64.dp)) {
                    for ((name, icon) in TABS) {
                        NavigationBarItem(
                            screen == name,
                            { screen = name },
                            { Icon(icon, null) },
                            label = { Text(name) },
                        )
                    }
                }
            }
        },
    ) { padding ->
        Column(Modifier.padding(padding).fillMaxSize()) {
            when (screen) {
                "Notifications" -> Notifications()
                "Settings" -> Settings()
                "Edit profile" -> Form()
                "Viewer" -> Pictures()
                "People" -> PeopleList()
                "Widgets" -> Sliders()
                "Gallery" -> MaterialGallery()
                "Rows" -> LazyColumn { items(6000) { ListItem({ Text("Row ${it + 1}") }) } }
                "Tall" -> Terms()
                else -> Posts()
            }
        }
    }
}

@Composable
private fun ComposePerch.TopBar() {
    val back = mapOf("Viewer" to "Home", "Edit profile" to "Settings")[screen]
    BackHandler(back != null) { screen = back!! }
    TopAppBar(
        { Text(screen, Modifier.semantics { heading() }) },
        navigationIcon = {
            if (back != null) {
                IconButton({ screen = back }) {
                    Icon(Icons.Default.Close, if (screen == "Viewer") "Close" else "Back")
                }
            }
        },
        actions = { if (screen == "Edit profile") TextButton(::save) { Text("Save") } },
        expandedHeight = 56.dp,
    )
}

@Composable
private fun ComposePerch.Posts() =
    LazyColumn(state = list) {
        items(posts, key = { posts - it }) { position ->
            val post = posts - position
            val pictures = if (post == Timeline.POST_WITH_PICTURES) Timeline.PICTURES else 0
            Column(
                Modifier.fillMaxWidth()
                    .height((Timeline.ROW + pictures).dp)
                    .padding(horizontal = 16.dp)
            ) {
                Text(Timeline.byline(post, dates))
                Text(Timeline.sight(post))
                Row {
                    for (index in if (pictures > 0) Viewer.NAMES.indices else IntRange.EMPTY) {
                        Picture(
                            index,
                            Modifier.size(pictures.dp).clickable {
                                picture = index
                                screen = "Viewer"
                            },
                        )
                    }
                }
                TextButton({
                    App.CLICKS.add("post $post")
                    if (!liked.remove(post)) liked.add(post)
                }) {
                    Text(Timeline.likes(post, post in liked))
                }
            }
        }
    }

@Composable
private fun Picture(index: Int, modifier: Modifier) =
    Image(ColorPainter(Color(Viewer.COLOURS[index])), Viewer.NAMES[index], modifier)

@Composable
private fun ComposePerch.Pictures() {
    val pager = rememberPagerState(picture) { Viewer.NAMES.size }
    val fingers = rememberTransformableState { zoom, _, turn ->
        scale *= zoom
        degrees += turn
    }
    LaunchedEffect(pager.currentPage) { picture = pager.currentPage }
    Text("${picture + 1} of ${Viewer.NAMES.size}")
    HorizontalPager(pager) { Picture(it, Modifier.fillMaxSize().transformable(fingers, { false })) }
}

@Composable
private fun Notifications() {
    ListItem(
        { Text("Heron liked your post") },
        leadingContent = {
            Image(ColorPainter(Color(0xffe11d48)), "Like icon", Modifier.size(32.dp))
        },
    )
    ListItem(
        { Text("Finch followed you") },
        leadingContent = { Icon(Icons.Default.Person, "Follow icon") },
    )
}

@Composable
private fun ComposePerch.Settings() {
    var asking by remember { mutableStateOf(false) }
    Text(account)
    Button({ screen = "Edit profile" }) { Text("Edit profile") }
    ListItem(
        { Text("Show times as dates") },
        Modifier.toggleable(dates, role = Role.Switch) { dates = it },
        trailingContent = { Switch(dates, null) },
    )
    OutlinedButton({}, enabled = false) { Text("Export posts") }
    TextButton({ asking = true }) { Text("Sign out") }
    if (asking) {
        AlertDialog(
            { asking = false },
            {
                TextButton({
                    account = "Signed out"
                    asking = false
                }) {
                    Text("Sign out")
                }
            },
            dismissButton = { TextButton({ asking = false }) { Text("Cancel") } },
            title = { Text("Sign out?") },
            text = { Text("Your drafts stay on this device.") },
        )
    }
}

@Composable
private fun ComposePerch.Form() =
    Column(Modifier.verticalScroll(column).padding(horizontal = 16.dp)) {
        for (name in
            listOf(
                "Display name",
                "Handle",
                "About you",
                "Email",
                "Phone",
                "New password",
                "City",
                "Website",
            )) {
            OutlinedTextField(
                form[name].orEmpty(),
                { form[name] = if (name == "Handle") it.take(15) else it },
                Modifier.fillMaxWidth(),
                label = { Text(name) },
                singleLine = true,
                visualTransformation =
                    if (name == "New password") PasswordVisualTransformation()
                    else VisualTransformation.None,
            )
        }
        DropDown(
            "Country",
            form.getValue("Country"),
            listOf("Brazil", "Canada", "Germany", "Japan", "Kenya"),
        ) {
            form["Country"] = it
        }
        var size by remember { mutableStateOf(40f) }
        Slider(
            size,
            { size = it },
            Modifier.semantics { contentDescription = "Text size" },
            valueRange = 0f..100f,
        )
        for (letter in 'A'..'Z') {
            var follows by remember { mutableStateOf(false) }
            ListItem(
                { Text("Follow topic $letter") },
                Modifier.toggleable(follows, role = Role.Checkbox) {
                    follows = it
                    App.CLICKS.add("Follow topic $letter")
                },
                leadingContent = { Checkbox(follows, null) },
            )
        }
    }

@Composable
fun DropDown(name: String, chosen: String, options: List<String>, choose: (String) -> Unit) {
    var open by remember { mutableStateOf(false) }
    ExposedDropdownMenuBox(open, { open = it }) {
        TextField(
            chosen,
            {},
            Modifier.menuAnchor(MenuAnchorType.PrimaryNotEditable),
            readOnly = true,
            label = { Text(name) },
        )
        ExposedDropdownMenu(open, { open = false }) {
            for (option in options) {
                DropdownMenuItem(
                    { Text(option) },
                    {
                        choose(option)
                        open = false
                    },
                )
            }
        }
    }
}

@Composable
private fun ComposePerch.Terms() =
    Column(Modifier.verticalScroll(column)) {
        repeat(parts) {
            Text(Tall.words(it), Modifier.fillMaxWidth().height((Tall.HEIGHT / parts).dp))
        }
    }

@Composable
private fun ComposePerch.PeopleList() {
    Text("Sale", Modifier.height(animateDpAsState(banner.dp).value))
    LazyColumn(state = list) {
        items(people) { name ->
            Row(Modifier.height(64.dp), verticalAlignment = Alignment.CenterVertically) {
                Text(name, Modifier.weight(1f))
                for (label in listOf("Call", "Block")) Button({
                    App.CLICKS.addAll(listOf(label, name))
                }) {
                    Text(label)
                }
            }
        }
    }
    if (interrupted) {
        AlertDialog(
            {},
            { TextButton({ interrupted = false }) { Text("Dismiss") } },
            text = { Text("Please read this") },
        )
    }
}
