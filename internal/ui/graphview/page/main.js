/* global data, managedBy, byId, counted, drawSidebar, listenToKeys, startNavigation */

const { total, reached, modelled } = data.tasks;
const seen = total > 0 ? ` · ${counted(total, "task")}: ${reached.toLocaleString("en")} reached, ${modelled.toLocaleString("en")} of those modelled` : "";
byId("totals").textContent = `${counted(data.resources.length, "resource")} · ${counted(managedBy.size, "owner")}${seen}`;
drawSidebar();
listenToKeys();
startNavigation();
