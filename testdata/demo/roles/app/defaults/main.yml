app_name: shop
app_package_state: latest
